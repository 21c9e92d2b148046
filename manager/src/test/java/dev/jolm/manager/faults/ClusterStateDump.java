package dev.jolm.manager.faults;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All that a story has left in the cluster, one line for each object, without times and identifiers. */
final class ClusterStateDump {
    private static final String BINDING = "/roleRef /subjects";

    /** The fields that are compared, besides names, labels, owners and finalizers. */
    private static final Map<ApiType, String> FIELDS = Map.ofEntries(
            Map.entry(Subscription.TYPE, "/spec /status/state /status/installedCSV /status/currentCSV"),
            Map.entry(InstallPlan.TYPE, "/spec /status/phase"),
            Map.entry(ClusterServiceVersion.TYPE, "/spec/version /status/phase /status/reason"),
            Map.entry(OperatorGroup.TYPE, "/metadata/annotations/olm.providedAPIs"),
            Map.entry(OperatorCondition.TYPE, "/spec"),
            Map.entry(Operator.TYPE, ""),
            Map.entry(BuiltInTypes.CRD, "/spec"),
            Map.entry(BuiltInTypes.DEPLOYMENT, "/spec/template/spec/containers"),
            Map.entry(BuiltInTypes.SERVICE_ACCOUNT, ""),
            Map.entry(BuiltInTypes.CONFIG_MAP, "/data"),
            Map.entry(BuiltInTypes.ROLE, "/rules"),
            Map.entry(BuiltInTypes.ROLE_BINDING, BINDING),
            Map.entry(BuiltInTypes.CLUSTER_ROLE, "/rules"),
            Map.entry(BuiltInTypes.CLUSTER_ROLE_BINDING, BINDING));

    private ClusterStateDump() {}

    /** @param belongs picks the story's objects by their line */
    static List<String> take(List<String> namespaces, Predicate<String> belongs) {
        return FIELDS.keySet().stream()
                .flatMap(type -> selections(type, namespaces)
                        .flatMap(listOptions -> ManagerExtension.kube().list(type, listOptions).stream())
                        .map(object -> line(object, FIELDS.get(type))))
                .filter(belongs)
                .toList();
    }

    /** OLM's own CRDs are large, and no story's. */
    private static Stream<ListOptions> selections(ApiType type, List<String> namespaces) {
        if (type.namespaced()) {
            return namespaces.stream().map(ListOptions::in);
        }
        return Stream.of(type.equals(BuiltInTypes.CRD) ? ListOptions.ALL.labelled(Labels.MANAGED) : ListOptions.ALL);
    }

    private static String line(KubeObject object, String fields) {
        // The control plane fills these, in an order of its own.
        boolean aggregated = object.json().has("aggregationRule");
        return object.describe()
                + " " + new TreeMap<>(object.labels())
                + " "
                + object.owners().stream()
                        .map(owner -> owner.kind() + "/" + owner.name())
                        .sorted()
                        .toList()
                + " " + object.finalizers()
                + " "
                + (aggregated
                        ? object.json()
                                .at("/aggregationRule/clusterRoleSelectors")
                                .size()
                        : Stream.of(fields.split(" ", -1))
                                .filter(field -> !field.isEmpty())
                                .map(field -> object.json().at(field))
                                .map(value -> value.isMissingNode() ? "-" : Json.canonical(value))
                                .toList());
    }
}
