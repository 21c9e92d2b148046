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
 */
public record Standing(
        Subscription subscription,
        @Nullable ClusterServiceVersion installed,
        List<Note> notes,
        List<Deprecation> deprecations) {

    public String name() {
        return subscription.name();
    }
}
