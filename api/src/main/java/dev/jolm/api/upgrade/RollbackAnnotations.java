package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.List;
import java.util.Optional;

/** The annotations by which a plan tells the CSVs of a namespace that it goes back. */
public final class RollbackAnnotations {
    /** On a CSV that was created to go back; it names the release that it replaces. */
    public static final String RETURNED_FROM = Labels.JOLM_PREFIX + "rolled-back-from";

    /** On a CSV that gives up in favour of one that it was replacing; it holds that one's UID. */
    public static final String WITHDRAWN_FOR = Labels.JOLM_PREFIX + "withdrawn-for";

    private RollbackAnnotations() {}

    public static boolean isRollback(Resource csv) {
        return csv.annotation(RETURNED_FROM).isPresent();
    }

    /** The CSV that this one has given up for. The mark is void once that one is gone. */
    public static Optional<ClusterServiceVersion> withdrawnFor(Resource csv, List<ClusterServiceVersion> neighbours) {
        return csv.annotation(WITHDRAWN_FOR)
                .flatMap(uid -> neighbours.stream()
                        .filter(other -> other.uid().equals(uid)
                                && !other.isDeleting()
                                && !other.name().equals(csv.name())
                                && other.annotation(WITHDRAWN_FOR).isEmpty())
                        .findFirst());
    }
}
