package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.Version;
import dev.jolm.api.v0.Subscription;
import java.util.Optional;

/**
 * An upgrade edge that a Subscription adds to its channel. It names both ends, so it can stay in Git without letting
 * any other upgrade through.
 */
public record AddedUpgradeEdge(Version from, Version to) {
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "upgrade-edge";

    /** Empty if the annotation is absent or malformed. */
    public static Optional<AddedUpgradeEdge> of(Subscription subscription) {
        String[] ends = UpgradeAnnotations.value(subscription, ANNOTATION).split("->", -1);
        return ends.length != 2
                ? Optional.empty()
                : Version.tolerant(ends[0].strip())
                        .flatMap(from -> Version.tolerant(ends[1].strip()).map(to -> new AddedUpgradeEdge(from, to)))
                        .filter(edge -> edge.from.compareTo(edge.to) < 0);
    }

    public boolean startsAt(Version version) {
        return from.compareTo(version) == 0;
    }

    public boolean endsAt(Version version) {
        return to.compareTo(version) == 0;
    }

    /** The annotation's value. */
    @Override
    public String toString() {
        return from + " -> " + to;
    }
}
