package dev.jolm.manager.tenant;

import static java.util.stream.Collectors.toCollection;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.planner.group.OverridePolicy;
import dev.jolm.planner.group.TrustPolicy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Keeps the admission policy for the ConfigMaps whose catalogs install with the manager's permissions. */
public final class ConfigMapGuard implements Reconciler {
    private static final Key KEY = Key.cluster(TrustPolicy.CONFIG_MAPS);

    /** No ConfigMap has another name, and one in the policy would make it invalid for all. */
    private static final Pattern NAME = Pattern.compile("[a-z0-9][-.a-z0-9]{0,252}");

    private final OlmCaches olm;
    private final Caches caches;
    private final Tenancy tenancy;
    private final AdmissionPolicies policies;

    public ConfigMapGuard(OlmCaches olm, Caches caches, Kube kube, Tenancy tenancy) {
        this.olm = olm;
        this.caches = caches;
        this.tenancy = tenancy;
        this.policies = new AdmissionPolicies(kube);
    }

    @Override
    public String name() {
        return "configmap-guard";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.wake(KEY, "the start");
        triggers.on(
                olm.catalogSources,
                (before, after) -> before.generation() != after.generation(),
                source -> guarded(source).map(configMap -> KEY).stream().toList());
        caches.onNewCache(cache -> {
            if (AdmissionPolicies.KINDS.contains(cache.type())) {
                triggers.on(cache, object -> object.key().equals(KEY) ? List.of(KEY) : List.of());
            }
        });
    }

    @Override
    public Next reconcile(Key key) {
        if (isServed()) {
            SortedSet<Key> configMaps = olm.catalogSources.all().stream()
                    .flatMap(source -> guarded(source).stream())
                    .collect(toCollection(TreeSet::new));
            if (configMaps.isEmpty()) {
                policies.delete(TrustPolicy.CONFIG_MAPS);
            } else {
                policies.write(TrustPolicy.configMapPolicy(configMaps));
            }
        }
        return Next.ON_CHANGE;
    }

    /**
     * Whether a source's ConfigMap may be read: the API server guards it, or need not.
     *
     * @throws ApiException if that cannot be told
     */
    public boolean mayRead(CatalogSource source) {
        return guarded(source)
                .filter(configMap -> isServed())
                .map(configMap -> policies.rejects(Types.CONFIG_MAP, TrustPolicy.probe(configMap)))
                .orElse(true);
    }

    private Optional<Key> guarded(CatalogSource source) {
        return Optional.of(new Key(source.namespace(), source.spec().configMap()))
                .filter(configMap -> tenancy.policy().tenants() != TenantCatalogs.trusted
                        && !tenancy.isScoped(source.key())
                        && Set.of("configmap", "internal")
                                .contains(source.spec().sourceType())
                        && NAME.matcher(configMap.name()).matches());
    }

    private boolean isServed() {
        return caches.apis().find(OverridePolicy.POLICY.gvk()).isPresent();
    }
}
