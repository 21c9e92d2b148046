package dev.jolm.manager.cluster;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.CacheScope;
import dev.jolm.kube.cache.ObjectCache;
import java.util.List;

/**
 * The caches of all ServiceAccounts and RBAC objects. Any of them can meet an operator's requirements, whoever created
 * it.
 */
public final class RbacCaches {
    public final ObjectCache<KubeObject> serviceAccounts;
    public final ObjectCache<KubeObject> roles;
    public final ObjectCache<KubeObject> roleBindings;
    public final ObjectCache<KubeObject> clusterRoles;
    public final ObjectCache<KubeObject> clusterRoleBindings;
    public final RoleBindingIndex bindings;

    public RbacCaches(CacheRegistry cacheRegistry) {
        this.serviceAccounts = cacheRegistry.add(BuiltInTypes.SERVICE_ACCOUNT, CacheScope.ALL.metadataOnly());
        this.roles = cacheRegistry.add(BuiltInTypes.ROLE, CacheScope.ALL);
        this.roleBindings = cacheRegistry.add(BuiltInTypes.ROLE_BINDING, CacheScope.ALL);
        this.clusterRoles = cacheRegistry.add(BuiltInTypes.CLUSTER_ROLE, CacheScope.ALL);
        this.clusterRoleBindings = cacheRegistry.add(BuiltInTypes.CLUSTER_ROLE_BINDING, CacheScope.ALL);
        this.bindings = new RoleBindingIndex(this);
    }

    /** The Roles in a namespace, or the ClusterRoles if the namespace is empty. */
    public List<KubeObject> roles(String namespace) {
        return namespace.isEmpty() ? clusterRoles.all() : roles.in(namespace);
    }
}
