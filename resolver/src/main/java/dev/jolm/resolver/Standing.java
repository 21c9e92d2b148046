package dev.jolm.resolver;

import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Subscription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What there is to say of one Subscription, whatever the outcome of its group.
 *
 * @param installed the CSV that belongs to it, the newest if an upgrade is under way; null if there is none
 * @param notes what was held back, and why
 * @param deprecations in the order package, channel, bundle
 * @param replaced its other CSVs, which that one is taking over from
 * @param goesBack whether it is to be rolled back, and has not been yet
 * @param lacksDependency whether the installed release requires something that is not installed
 * @param upcoming the upgrade that is likely once the installed release has settled; null if none waits for that
 */
public record Standing(
        Subscription subscription,
        @Nullable ClusterServiceVersion installed,
        List<Note> notes,
        List<Deprecation> deprecations,
        List<ClusterServiceVersion> replaced,
        boolean goesBack,
        boolean lacksDependency,
        @Nullable Choice upcoming) {

    /** For a Subscription that cannot be resolved at all. */
    public static Standing unresolved(Subscription subscription, @Nullable ClusterServiceVersion installed) {
        return new Standing(subscription, installed, List.of(), List.of(), List.of(), false, false, null);
    }

    public String name() {
        return subscription.name();
    }
}
