package dev.jolm.manager.cluster;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.CacheScope;
import dev.jolm.kube.cache.ObjectCache;

/** The caches of built-in Kubernetes kinds, except those in {@link RbacCaches}. */
public final class KubernetesKindCaches {
    public static final CacheScope MANAGED = CacheScope.withLabel(Labels.MANAGED, "true");

    // All objects are cached, whoever created them.
    public final ObjectCache<KubeObject> namespaces;
    public final ObjectCache<KubeObject> crds;
    public final ObjectCache<KubeObject> apiServices;

    // Only objects labelled olm.managed=true are cached.
    public final ObjectCache<KubeObject> deployments;
    public final ObjectCache<KubeObject> services;
    public final ObjectCache<KubeObject> secrets;
    public final ObjectCache<KubeObject> configMaps;
    public final ObjectCache<KubeObject> validatingWebhooks;
    public final ObjectCache<KubeObject> mutatingWebhooks;

    /** The pods that serve catalogs or read bundles. */
    public final ObjectCache<KubeObject> catalogPods;

    public KubernetesKindCaches(CacheRegistry cacheRegistry) {
        this.namespaces = cacheRegistry.add(BuiltInTypes.NAMESPACE, CacheScope.ALL.metadataOnly());
        this.crds = cacheRegistry.add(BuiltInTypes.CRD, CacheScope.ALL.withoutSchemas());
        this.apiServices = cacheRegistry.add(BuiltInTypes.API_SERVICE, CacheScope.ALL);
        this.deployments = cacheRegistry.add(BuiltInTypes.DEPLOYMENT, MANAGED);
        this.services = cacheRegistry.add(BuiltInTypes.SERVICE, MANAGED);
        this.secrets = cacheRegistry.add(BuiltInTypes.SECRET, MANAGED);
        this.configMaps = cacheRegistry.add(BuiltInTypes.CONFIG_MAP, MANAGED.metadataOnly());
        this.validatingWebhooks = cacheRegistry.add(BuiltInTypes.VALIDATING_WEBHOOKS, MANAGED);
        this.mutatingWebhooks = cacheRegistry.add(BuiltInTypes.MUTATING_WEBHOOKS, MANAGED);
        this.catalogPods = cacheRegistry.add(BuiltInTypes.POD, CacheScope.withLabel(Labels.CATALOG));
        cacheRegistry.trackApisIn(crds);
        cacheRegistry.trackApisIn(apiServices);
    }

    /** Whether a namespace exists and is not being deleted, so that objects can be created in it. */
    public boolean isActive(String namespace) {
        return namespaces
                .get(ObjectKey.cluster(namespace))
                .filter(found -> !found.isDeleting())
                .isPresent();
    }
}
