package dev.jolm.manager.v0.csv;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.csv.CsvPhaseHistory;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.CsvRequirementChecker;
import dev.jolm.engine.csv.CsvRequirementLookup;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.render.ApiServiceRenderer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.cluster.RoleBindingIndex;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The cluster state that one CSV's requirements are checked against. Calls the API server only for what is not cached.
 */
final class CachedCsvRequirementLookup implements CsvRequirementLookup {
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final RoleBindingIndex bindingIndex;
    private final Function<String, List<KubeObject>> crdsOfGroup;
    private final ClusterServiceVersion csv;
    private final CsvReplacementRelations lineage;
    private boolean asked;

    CachedCsvRequirementLookup(
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            RoleBindingIndex bindingIndex,
            Function<String, List<KubeObject>> crdsOfGroup,
            ClusterServiceVersion csv,
            CsvReplacementRelations lineage) {
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.bindingIndex = bindingIndex;
        this.crdsOfGroup = crdsOfGroup;
        this.csv = csv;
        this.lineage = lineage;
    }

    /** Whether a result came from the API server, and so can change without a watch event. */
    boolean askedServer() {
        return asked;
    }

    @Override
    public Version kubeVersion() {
        asked = true;
        return cacheRegistry.apis().version();
    }

    @Override
    public Optional<KubeObject> crd(String name) {
        return builtIn.crds.get(ObjectKey.cluster(name));
    }

    @Override
    public Optional<KubeObject> apiService(String name) {
        return builtIn.apiServices.get(ObjectKey.cluster(name));
    }

    @Override
    public boolean serves(Gvk api) {
        List<KubeObject> crds = crdsOfGroup.apply(api.group());
        if (crds.stream().map(Crd::of).anyMatch(crd -> crd.isEstablished() && crd.serves(api))) {
            return true;
        }
        Optional<KubeObject> registered = apiService(ApiServiceRenderer.name(api));
        if (registered.isEmpty()
                || registered
                        .get()
                        .label("kube-aggregator.kubernetes.io/automanaged")
                        .equals(Optional.of("true"))) {
            // The API does not exist, or it consists only of CRDs, which are all cached.
            return false;
        }
        if (csv.isIn(CsvPhase.Succeeded) && wasMet(api)) {
            return true;
        }
        asked = true;
        try {
            return cacheRegistry.apis().find(api).isPresent();
        } catch (ApiException e) {
            return wasMet(api);
        }
    }

    @Override
    public Optional<KubeObject> account(ObjectKey key) {
        return rbac.serviceAccounts.get(key);
    }

    @Override
    public List<CsvSpec.PolicyRule> granted(ObjectKey account, String namespace) {
        // An InstallPlan writes the CSV before its RBAC. A rollout on the earlier release's bindings would lose them.
        boolean awaitsOwn = !CsvPhaseHistory.hasStarted(csv)
                && csv.annotation(BundleRef.ANNOTATION).isPresent();
        return bindingIndex.granted(account, namespace, binding -> !awaitsOwn || !lineage.belongsToEarlier(binding));
    }

    private boolean wasMet(Gvk api) {
        return csv.status().requirementStatus().stream()
                .anyMatch(entry -> entry.name().equals(ApiServiceRenderer.name(api))
                        && CsvRequirementChecker.isMet(entry)
                        && (entry.kind().equals(api.kind()) || entry.kind().equals(BuiltInTypes.API_SERVICE.kind())));
    }
}
