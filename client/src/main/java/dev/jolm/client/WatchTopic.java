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

/** Objects whose changes matter to a view. */
public record WatchTopic(ApiType type, ListOptions selection) {
    /** An empty namespace stands for all. */
    public static WatchTopic of(ApiType type, String namespace) {
        return new WatchTopic(
                type, ListOptions.in(type.namespaced() ? namespace : "").onlyMetadata());
    }

    /** All that bears on the health of operators. The manager puts the faults of pods into the CSV. */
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
