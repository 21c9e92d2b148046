package dev.jolm.manager.csv;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.cache.Caches;
import dev.jolm.manager.cluster.Bindings;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.model.Crd;
import dev.jolm.model.Gvk;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.model.Version;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.csv.Requirements;
import dev.jolm.planner.csv.Surroundings;
import dev.jolm.planner.render.ApiServiceRenderer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Answers one CSV's questions from the caches. The server is asked only for what they do not hold. */
final class CachedSurroundings implements Surroundings {
    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Bindings bindings;
    private final Function<String, List<KubeObject>> crdsOfGroup;
    private final ClusterServiceVersion csv;
    private boolean asked;

    CachedSurroundings(
            RbacCaches rbac,
            BuiltInCaches builtIn,
            Caches caches,
            Bindings bindings,
            Function<String, List<KubeObject>> crdsOfGroup,
            ClusterServiceVersion csv) {
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.caches = caches;
        this.bindings = bindings;
        this.crdsOfGroup = crdsOfGroup;
        this.csv = csv;
    }

    /** Whether an answer came from the server, and so may change with no event. */
    boolean askedServer() {
        return asked;
    }

    @Override
    public Version kubeVersion() {
        asked = true;
        return caches.apis().version();
    }

    @Override
    public Optional<KubeObject> crd(String name) {
        return builtIn.crds.get(Key.cluster(name));
    }

    @Override
    public Optional<KubeObject> apiService(String name) {
        return builtIn.apiServices.get(Key.cluster(name));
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
            // It is no API at all, or one made of CRDs alone, which the cache knows in full.
            return false;
        }
        if (csv.isIn(CsvPhase.Succeeded) && wasMet(api)) {
            return true;
        }
        asked = true;
        try {
            return caches.apis().find(api).isPresent();
        } catch (ApiException e) {
            return wasMet(api);
        }
    }

    @Override
    public Optional<KubeObject> account(Key key) {
        return rbac.serviceAccounts.get(key);
    }

    @Override
    public List<CsvSpec.PolicyRule> granted(Key account, String namespace) {
        return bindings.granted(account, namespace);
    }

    private boolean wasMet(Gvk api) {
        return csv.status().requirementStatus().stream()
                .anyMatch(entry -> entry.name().equals(ApiServiceRenderer.name(api))
                        && Requirements.isMet(entry)
                        && (entry.kind().equals(api.kind()) || entry.kind().equals(Types.API_SERVICE.kind())));
    }
}
