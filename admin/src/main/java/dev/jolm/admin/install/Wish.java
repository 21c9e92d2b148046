package dev.jolm.admin.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;

/**
 * What a person asks to have installed.
 *
 * @param startingRelease the name of the release to begin with; empty for the newest that fits
 */
public record Wish(Key catalog, String packageName, String channel, String startingRelease) {
    public Subscription subscription(String namespace) {
        ObjectNode subscription = Subscription.TYPE.newObject(namespace, packageName);
        subscription.set(
                "spec",
                Json.tree(new Subscription.Spec(
                        packageName,
                        catalog.name(),
                        catalog.namespace(),
                        channel,
                        startingRelease,
                        InstallPlan.AUTOMATIC,
                        null)));
        return Subscription.of(subscription);
    }

    Wish newest() {
        return new Wish(catalog, packageName, channel, "");
    }
}
