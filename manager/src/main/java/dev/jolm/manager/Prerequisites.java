package dev.jolm.manager;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.manager.tenant.TenantCatalogs;
import dev.jolm.manager.upstream.UpstreamGuard;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OlmConfig;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.group.TrustPolicy;
import java.util.List;
import java.util.Optional;

/** What the cluster must have before the manager can start: OLM's CRDs, the global catalog namespace, admission policies, and no other OLM. */
final class Prerequisites {
    private static final List<ApiType> KINDS = List.of(
            CatalogSource.TYPE,
            Subscription.TYPE,
            InstallPlan.TYPE,
            ClusterServiceVersion.TYPE,
            OperatorGroup.TYPE,
            OperatorCondition.TYPE,
            Operator.TYPE,
            OlmConfig.TYPE);

    private Prerequisites() {}

    /** What is lacking, with its remedy. */
    static Optional<String> missing(Kube kube, ManagerSettings settings) {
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
            if (kube.get(Types.NAMESPACE, Key.cluster(namespace)).isEmpty()) {
                return Optional.of(
                        "namespace " + namespace + " does not exist; create it, or name another with --namespace");
            }
            // A new replica that could not lead must not become ready and replace one that can.
            if (settings.catalogPolicy().tenants() == TenantCatalogs.authorized
                    && !TrustPolicy.isServed(kube::discover)) {
                return Optional.of(TrustPolicy.NOT_SERVED);
            }
            return UpstreamGuard.obstacle(kube);
        } catch (ApiException e) {
            return Optional.of(e.getMessage());
        }
    }
}
