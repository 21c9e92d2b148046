package dev.jolm.admin.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.Channel;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.RemovedApi;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;

/**
 * What a person asks to have installed.
 *
 * @param startingRelease the name of the release to begin with; empty for the newest that fits
 * @param convert whether bundles with removed APIs are to be converted
 */
public record Wish(Key catalog, String packageName, String channel, String startingRelease, boolean convert) {
    public Wish(Key catalog, String packageName, String channel, String startingRelease) {
        this(catalog, packageName, channel, startingRelease, false);
    }

    public Wish converting(boolean wanted) {
        return new Wish(catalog, packageName, channel, startingRelease, wanted);
    }

    public Subscription subscription(String namespace) {
        ObjectNode subscription = Subscription.TYPE.newObject(namespace, packageName);
        if (convert) {
            subscription.withObject("/metadata/annotations").put(RemovedApi.CONVERT, "true");
        }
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

    /** The release that it starts with if nothing stands in the way. */
    public String firstRelease(Catalog content) {
        return startingRelease.isEmpty() ? channelIn(content).head().name() : startingRelease;
    }

    Channel channelIn(Catalog content) {
        return content.find(packageName)
                .flatMap(wanted -> wanted.channel(channel))
                .orElseThrow();
    }

    /** The same wish, with no starting release. */
    public Wish newest() {
        return new Wish(catalog, packageName, channel, "", convert);
    }
}
