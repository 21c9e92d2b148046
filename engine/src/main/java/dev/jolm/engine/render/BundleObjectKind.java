package dev.jolm.engine.render;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that a bundle may ship in addition to its CSV. */
public enum BundleObjectKind {
    CRD(BuiltInTypes.CRD, Trait.HOLDS_DATA),
    SERVICE_ACCOUNT(BuiltInTypes.SERVICE_ACCOUNT, Trait.HOLDS_DATA),
    SECRET(BuiltInTypes.SECRET, Trait.HOLDS_DATA),
    CONFIG_MAP(BuiltInTypes.CONFIG_MAP, Trait.HOLDS_DATA),
    SERVICE(BuiltInTypes.SERVICE, Trait.PLAIN),
    ROLE(BuiltInTypes.ROLE, Trait.RBAC),
    CLUSTER_ROLE(BuiltInTypes.CLUSTER_ROLE, Trait.RBAC),
    ROLE_BINDING(BuiltInTypes.ROLE_BINDING, Trait.RBAC),
    CLUSTER_ROLE_BINDING(BuiltInTypes.CLUSTER_ROLE_BINDING, Trait.RBAC),
    PRIORITY_CLASS(ApiType.clusterScoped("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses"), Trait.PLAIN),
    DISRUPTION_BUDGET(ApiType.namespaced("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets"), Trait.PLAIN),
    NETWORK_POLICY(ApiType.namespaced("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"), Trait.PLAIN),
    VERTICAL_AUTOSCALER(
            ApiType.namespaced("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", "verticalpodautoscalers"),
            Trait.PLAIN),
    PROMETHEUS_RULE(ApiType.namespaced("monitoring.coreos.com/v1", "PrometheusRule", "prometheusrules"), Trait.ADD_ON),
    SERVICE_MONITOR(ApiType.namespaced("monitoring.coreos.com/v1", "ServiceMonitor", "servicemonitors"), Trait.ADD_ON),
    POD_MONITOR(ApiType.namespaced("monitoring.coreos.com/v1", "PodMonitor", "podmonitors"), Trait.ADD_ON),
    CONSOLE_SAMPLE(
            ApiType.clusterScoped("console.openshift.io/v1", "ConsoleYAMLSample", "consoleyamlsamples"), Trait.ADD_ON),
    CONSOLE_QUICK_START(
            ApiType.clusterScoped("console.openshift.io/v1", "ConsoleQuickStart", "consolequickstarts"), Trait.ADD_ON),
    CONSOLE_DOWNLOAD(
            ApiType.clusterScoped("console.openshift.io/v1", "ConsoleCLIDownload", "consoleclidownloads"),
            Trait.ADD_ON),
    CONSOLE_LINK(ApiType.clusterScoped("console.openshift.io/v1", "ConsoleLink", "consolelinks"), Trait.ADD_ON),
    CONSOLE_PLUGIN(ApiType.clusterScoped("console.openshift.io/v1", "ConsolePlugin", "consoleplugins"), Trait.ADD_ON);

    private enum Trait {
        PLAIN,
        HOLDS_DATA,
        RBAC,
        ADD_ON
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private final ApiType type;

    private final Trait trait;

    BundleObjectKind(ApiType type, Trait trait) {
        this.type = type;
        this.trait = trait;
    }

    /**
     * Matches by group and kind, in any version. Without a group, as when a manifest has no apiVersion, matches by
     * kind.
     */
    public static Optional<BundleObjectKind> of(Gvk gvk) {
        return Stream.of(values())
                .filter(kind -> kind.type.matches(gvk)
                        || (gvk.group().isEmpty() && kind.type.kind().equals(gvk.kind())))
                .findFirst();
    }

    /** The type in its current API version. */
    public ApiType type() {
        return type;
    }

    /** Whether users store their own data in it. Such objects are merged, and edits are never reverted. */
    public boolean holdsData() {
        return trait == Trait.HOLDS_DATA;
    }

    /** Whether it is a role or a binding. */
    public boolean isRbac() {
        return trait == Trait.RBAC;
    }

    /** Whether it is for monitoring or a console, so that the operator can run without it. */
    public boolean isAddOn() {
        return trait == Trait.ADD_ON;
    }
}
