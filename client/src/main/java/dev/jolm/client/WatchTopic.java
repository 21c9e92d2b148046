package dev.jolm.client;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ListOptions;
import java.util.List;

/** A set of objects that a view watches for changes. */
public record WatchTopic(ApiType type, ListOptions selection) {
    /** An empty namespace means all namespaces. */
    public static WatchTopic of(ApiType type, String namespace) {
        return new WatchTopic(
                type, ListOptions.in(type.namespaced() ? namespace : "").onlyMetadata());
    }

    /**
     * The objects that determine operator health. Pods are omitted because the manager reports their failures on the
     * CSV.
     */
    public static List<WatchTopic> operators(String namespace) {
        return List.of(
                of(Subscription.TYPE, namespace),
                of(InstallPlan.TYPE, namespace),
                of(OperatorGroup.TYPE, namespace),
                of(ClusterServiceVersion.TYPE, namespace).labelled("!" + Labels.COPIED_FROM),
                of(BuiltInTypes.DEPLOYMENT, namespace).labelled(Labels.OWNER));
    }

    public WatchTopic labelled(String selector) {
        return new WatchTopic(type, selection.labelled(selector));
    }
}
