package dev.jolm.manager;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.manager.v0.upstream.UpstreamOlmWriteBlocker;
import java.util.List;
import java.util.Optional;

/**
 * Checks what the manager needs before it starts: OLM's CRDs, the global catalog namespace, the admission policy API,
 * and that no other OLM is running.
 */
final class StartupPrerequisiteChecker {
    private static final List<ApiType> KINDS = List.of(
            CatalogSource.TYPE,
            Subscription.TYPE,
            InstallPlan.TYPE,
            ClusterServiceVersion.TYPE,
            OperatorGroup.TYPE,
            OperatorCondition.TYPE,
            Operator.TYPE,
            OlmConfig.TYPE);

    private StartupPrerequisiteChecker() {}

    /** The first unmet prerequisite, with its remedy. */
    static Optional<String> missing(KubeClient kube, ManagerSettings settings) {
        String namespace = settings.namespace();
        try {
            List<ApiType> served = KINDS.stream()
                    .map(type -> type.gvk().apiVersion())
                    .distinct()
                    .flatMap(version -> kube.discover(version).stream())
                    .toList();
            List<String> absent = KINDS.stream()
                    .filter(type -> !served.contains(type))
                    .map(ApiType::kind)
                    .toList();
            if (!absent.isEmpty()) {
                return Optional.of("the cluster lacks the CRDs for " + String.join(", ", absent)
                        + "; run \"jolm setup --crds-only\"");
            }
            if (kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace)).isEmpty()) {
                return Optional.of(
                        "namespace " + namespace + " does not exist; create it, or choose another with --namespace");
            }
            // A new replica that cannot become leader must not become ready and replace one that can.
            if (settings.catalogPolicy().tenants() == TenantCatalogMode.authorized
                    && !TrustedInstallerAdmissionPolicies.isServed(kube::discover)) {
                return Optional.of(TrustedInstallerAdmissionPolicies.NOT_SERVED);
            }
            return UpstreamOlmWriteBlocker.startupError(kube, namespace);
        } catch (ApiException e) {
            return Optional.of(e.getMessage());
        }
    }
}
