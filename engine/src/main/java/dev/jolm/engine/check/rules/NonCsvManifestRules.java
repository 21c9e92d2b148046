package dev.jolm.engine.check.rules;

import dev.jolm.api.RemovedApi;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.render.BundleManifestPreparer;
import dev.jolm.engine.render.BundleObjectKind;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks the manifests other than the CSV. */
final class NonCsvManifestRules {
    private static final Map<BundleObjectKind, Class<?>> MODELS = Map.ofEntries(
            Map.entry(BundleObjectKind.CRD, CustomResourceDefinition.class),
            Map.entry(BundleObjectKind.SERVICE_ACCOUNT, ServiceAccount.class),
            Map.entry(BundleObjectKind.SECRET, Secret.class),
            Map.entry(BundleObjectKind.CONFIG_MAP, ConfigMap.class),
            Map.entry(BundleObjectKind.SERVICE, Service.class),
            Map.entry(BundleObjectKind.ROLE, Role.class),
            Map.entry(BundleObjectKind.CLUSTER_ROLE, ClusterRole.class),
            Map.entry(BundleObjectKind.ROLE_BINDING, RoleBinding.class),
            Map.entry(BundleObjectKind.CLUSTER_ROLE_BINDING, ClusterRoleBinding.class),
            Map.entry(BundleObjectKind.PRIORITY_CLASS, PriorityClass.class),
            Map.entry(BundleObjectKind.DISRUPTION_BUDGET, PodDisruptionBudget.class),
            Map.entry(BundleObjectKind.NETWORK_POLICY, NetworkPolicy.class));

    private NonCsvManifestRules() {}

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        Map<String, BundleUnderCheck.Manifest> seen = new HashMap<>();
        for (BundleUnderCheck.Manifest object : bundle.others()) {
            Optional<BundleObjectKind> kind = BundleObjectKind.of(object.gvk());
            if (kind.isEmpty()) {
                foreign(bundle, object, bundleFindings);
                continue;
            }
            BundleUnderCheck.Manifest earlier = seen.put(object.describe(), object);
            if (earlier != null) {
                bundleFindings
                        .as(earlier.json().equals(object.json()) ? FindingSeverity.NOTE : FindingSeverity.WARNING)
                        .add(
                                CheckRule.DUPLICATE_OBJECT,
                                object.source(),
                                object.describe() + " is defined more than once, and only the last is used",
                                "remove this or " + earlier.source().location());
            }
            check(object, kind.get(), bundleFindings);
        }
    }

    private static void foreign(
            BundleUnderCheck bundle, BundleUnderCheck.Manifest object, BundleFindingReporter bundleFindings) {
        ManifestField kind = object.source().get("kind");
        if (BundleManifestPreparer.isSample(object, bundle.csv())) {
            bundleFindings.add(
                    CheckRule.IGNORED_MANIFEST,
                    kind,
                    object.describe()
                            + " is an instance of the operator's own API, which jolm skips and upstream OLM fails on",
                    "move it to the annotation alm-examples");
        } else if (RemovedApi.of(object.gvk()).isEmpty()) {
            bundleFindings.add(
                    CheckRule.UNSUPPORTED_KIND,
                    kind,
                    "a bundle may not contain " + object.gvk() + " " + object.name(),
                    "fix its apiVersion, remove it, or have the operator create it");
        }
    }

    private static void check(
            BundleUnderCheck.Manifest object, BundleObjectKind kind, BundleFindingReporter bundleFindings) {
        ManifestField source = object.source();
        CheckRule rejection = kind == BundleObjectKind.CRD ? CheckRule.CRD_INVALID : CheckRule.OBJECT_INVALID;
        ObjectMetaRules.check(source, nameForm(kind), rejection, bundleFindings);
        if (object.gvk().apiVersion().isEmpty()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_VALIDATION,
                    source,
                    object.describe() + " has no apiVersion",
                    "set it to " + kind.type().gvk().apiVersion());
        }
        if (!object.namespace().isEmpty()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_VALIDATION,
                    source.at("/metadata/namespace"),
                    object.describe() + " sets a namespace, which is overridden on install",
                    "remove metadata.namespace");
        }
        if (kind == BundleObjectKind.POD_MONITOR) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_KIND,
                    source.get("kind"),
                    "upstream OLM fails on the " + object.describe(),
                    "use a ServiceMonitor, or have the operator create it");
        } else if (kind.isAddOn()) {
            bundleFindings.add(
                    CheckRule.ADD_ON,
                    source.get("kind"),
                    "on clusters where " + object.gvk().group() + " is not served, jolm skips " + object.describe()
                            + " and upstream OLM fails",
                    "have the operator create it where the API exists");
        }
        Class<?> model = MODELS.get(kind);
        if (model != null && object.isCurrent(kind)) {
            new BuiltInKindValidator(rejection, bundleFindings).check(source, model, Set.of("status"));
        }
        BuiltInObjectRules.check(object, kind, bundleFindings);
    }

    private static KubernetesNameFormat nameForm(BundleObjectKind kind) {
        return switch (kind) {
            case ROLE, CLUSTER_ROLE, ROLE_BINDING, CLUSTER_ROLE_BINDING, DISRUPTION_BUDGET ->
                KubernetesNameFormat.PATH_SEGMENT;
            case SERVICE -> KubernetesNameFormat.LETTER_LABEL;
            default -> KubernetesNameFormat.SUBDOMAIN;
        };
    }
}
