package dev.jolm.manager.tenant;

import static java.util.stream.Collectors.toCollection;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.TenantCatalogMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reconciles the admission policy for the ConfigMaps whose catalogs install with the manager's permissions. */
public final class CatalogConfigMapPolicyReconciler implements Reconciler {
    private static final ObjectKey KEY = ObjectKey.cluster(TrustedInstallerAdmissionPolicies.CONFIG_MAPS);

    /** Valid ConfigMap names. An invalid name would make the whole policy invalid. */
    private static final Pattern NAME = Pattern.compile("[a-z0-9][-.a-z0-9]{0,252}");

    private final OlmCaches olm;
    private final CacheRegistry cacheRegistry;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final AdmissionPolicyClient policies;

    public CatalogConfigMapPolicyReconciler(
            OlmCaches olm,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            TenantCatalogAuthorizer tenantAuthorizer) {
        this.olm = olm;
        this.cacheRegistry = cacheRegistry;
        this.tenantAuthorizer = tenantAuthorizer;
        this.policies = new AdmissionPolicyClient(kube, writer);
    }

    @Override
    public String name() {
        return "configmap-guard";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.wake(KEY, "startup");
        triggers.on(
                olm.catalogSources,
                (before, after) -> before.generation() != after.generation(),
                source -> guarded(source).map(configMap -> KEY).stream().toList());
        cacheRegistry.onNewCache(cache -> {
            if (AdmissionPolicyClient.KINDS.contains(cache.type())) {
                triggers.on(cache, object -> object.key().equals(KEY) ? List.of(KEY) : List.of());
            }
        });
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        if (isServed()) {
            SortedSet<ObjectKey> configMaps = olm.catalogSources.all().stream()
                    .flatMap(source -> guarded(source).stream())
                    .collect(toCollection(TreeSet::new));
            if (configMaps.isEmpty()) {
                policies.delete(TrustedInstallerAdmissionPolicies.CONFIG_MAPS);
            } else {
                policies.write(TrustedInstallerAdmissionPolicies.configMapPolicy(configMaps));
            }
        }
        return Requeue.ON_CHANGE;
    }

    /**
     * Whether a CatalogSource's ConfigMap may be read: the policy protects it, or it needs no protection.
     *
     * @throws ApiException if that cannot be determined
     */
    public boolean mayRead(CatalogSource source) {
        return guarded(source)
                .filter(configMap -> isServed())
                .map(configMap ->
                        policies.rejects(BuiltInTypes.CONFIG_MAP, TrustedInstallerAdmissionPolicies.probe(configMap)))
                .orElse(true);
    }

    private Optional<ObjectKey> guarded(CatalogSource source) {
        return Optional.of(new ObjectKey(source.namespace(), source.spec().configMap()))
                .filter(configMap -> tenantAuthorizer.policy().tenants() != TenantCatalogMode.trusted
                        && !tenantAuthorizer.isScoped(source.key())
                        && Set.of("configmap", "internal")
                                .contains(source.spec().sourceType())
                        && NAME.matcher(configMap.name()).matches());
    }

    private boolean isServed() {
        return cacheRegistry
                .apis()
                .find(ConditionOverrideAdmissionPolicy.POLICY.gvk())
                .isPresent();
    }
}
