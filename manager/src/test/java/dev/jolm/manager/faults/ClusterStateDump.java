package dev.jolm.manager.faults;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a seed has left in the cluster, one line for each object, without times and identifiers. */
final class ClusterStateDump {
    private static final String NOT_BUILT_IN = "!kubernetes.io/bootstrapping";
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
            Map.entry(
                    BuiltInTypes.DEPLOYMENT,
                    "/spec/template/spec/containers /spec/template/metadata/annotations/olmcahash"),
            Map.entry(BuiltInTypes.NAMESPACE, ""),
            Map.entry(BuiltInTypes.SERVICE, "/spec/ports /spec/selector"),
            Map.entry(BuiltInTypes.SECRET, "/type /data/olmCAKey"),
            Map.entry(BuiltInTypes.VALIDATING_WEBHOOKS, "/webhooks"),
            Map.entry(BuiltInTypes.MUTATING_WEBHOOKS, "/webhooks"),
            Map.entry(CatalogSource.TYPE, "/status/connectionState/lastObservedState"),
            Map.entry(BuiltInTypes.SERVICE_ACCOUNT, ""),
            Map.entry(BuiltInTypes.CONFIG_MAP, "/data"),
            Map.entry(BuiltInTypes.ROLE, "/rules"),
            Map.entry(BuiltInTypes.ROLE_BINDING, BINDING),
            Map.entry(BuiltInTypes.CLUSTER_ROLE, "/rules"),
            Map.entry(BuiltInTypes.CLUSTER_ROLE_BINDING, BINDING));

    private ClusterStateDump() {}

    /** @param belongs picks the seed's objects by their line */
    static List<String> take(KubeClient kube, List<String> namespaces, Predicate<String> belongs) {
        return FIELDS.keySet().stream()
                .flatMap(type -> selections(type, namespaces)
                        .flatMap(listOptions -> kube.list(type, listOptions).stream())
                        .map(object -> line(object, FIELDS.get(type))))
                .filter(belongs)
                .toList();
    }

    /** The namespaced objects as they are, with their Events, to debug a failure. */
    static String inFull(KubeClient kube, List<String> namespaces) {
        try {
            return Stream.concat(FIELDS.keySet().stream(), Stream.of(BuiltInTypes.EVENT))
                    .filter(ApiType::namespaced)
                    .flatMap(type ->
                            namespaces.stream().flatMap(name -> kube.list(type, ListOptions.in(name)).stream()))
                    .map(object -> object.describe() + " " + object.json())
                    .sorted()
                    .collect(Collectors.joining("\n"));
        } catch (ApiException e) {
            return e.getMessage();
        }
    }

    /** OLM's own CRDs and Kubernetes' own roles are large, and no seed's. */
    private static Stream<ListOptions> selections(ApiType type, List<String> namespaces) {
        if (!type.namespaced()) {
            return Stream.of(ListOptions.ALL.labelled(type.equals(BuiltInTypes.CRD) ? Labels.MANAGED : NOT_BUILT_IN));
        }
        Stream<ListOptions> own = namespaces.stream().map(ListOptions::in);
        return type.equals(BuiltInTypes.ROLE_BINDING)
                ? Stream.concat(own, Stream.of(ListOptions.in("kube-system").labelled(NOT_BUILT_IN)))
                : own;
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
