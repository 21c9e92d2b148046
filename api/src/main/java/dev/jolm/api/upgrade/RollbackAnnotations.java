package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.List;
import java.util.Optional;

/** The annotations with which an InstallPlan marks CSVs as part of a rollback. */
public final class RollbackAnnotations {
    /** On a CSV that a rollback created; the value is the release that it replaces. */
    public static final String ROLLED_BACK_FROM = Labels.JOLM_PREFIX + "rolled-back-from";

    /** On a CSV that is withdrawn in favor of the CSV that it was replacing; the value is that CSV's UID. */
    public static final String WITHDRAWN_FOR = Labels.JOLM_PREFIX + "withdrawn-for";

    private RollbackAnnotations() {}

    public static boolean isRollback(Resource csv) {
        return csv.annotation(ROLLED_BACK_FROM).isPresent();
    }

    /** The CSV that this one was withdrawn for. The annotation has no effect once that CSV is deleted. */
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
