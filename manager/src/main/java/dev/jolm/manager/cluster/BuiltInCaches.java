package dev.jolm.manager.cluster;

import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.cache.Scope;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Types;

/** The caches of Kubernetes' own kinds, apart from those in {@link RbacCaches}. */
public final class BuiltInCaches {
    static final Scope MANAGED = Scope.withLabel(Labels.MANAGED, "true");

    // Cached whoever created them.
    public final Cache<KubeObject> namespaces;
    public final Cache<KubeObject> crds;
    public final Cache<KubeObject> apiServices;

    // Cached only with the managed label.
    public final Cache<KubeObject> deployments;
    public final Cache<KubeObject> services;
    public final Cache<KubeObject> secrets;
    public final Cache<KubeObject> configMaps;
    public final Cache<KubeObject> validatingWebhooks;
    public final Cache<KubeObject> mutatingWebhooks;

    /** The pods that serve catalogs or read bundles. */
    public final Cache<KubeObject> catalogPods;

    BuiltInCaches(Caches caches) {
        this.namespaces = caches.add(Types.NAMESPACE, Scope.ALL.metadataOnly());
        this.crds = caches.add(Types.CRD, Scope.ALL.withoutSchemas());
        this.apiServices = caches.add(Types.API_SERVICE, Scope.ALL);
        this.deployments = caches.add(Types.DEPLOYMENT, MANAGED);
        this.services = caches.add(Types.SERVICE, MANAGED);
        this.secrets = caches.add(Types.SECRET, MANAGED);
        this.configMaps = caches.add(Types.CONFIG_MAP, MANAGED.metadataOnly());
        this.validatingWebhooks = caches.add(Types.VALIDATING_WEBHOOKS, MANAGED);
        this.mutatingWebhooks = caches.add(Types.MUTATING_WEBHOOKS, MANAGED);
        this.catalogPods = caches.add(Types.POD, Scope.withLabel(Labels.CATALOG));
        caches.trackApisIn(crds);
        caches.trackApisIn(apiServices);
    }

    /** Whether a namespace exists and is not being deleted, so that objects can be created in it. */
    public boolean isActive(String namespace) {
        return namespaces
                .get(Key.cluster(namespace))
                .filter(found -> !found.isDeleting())
                .isPresent();
    }
}
