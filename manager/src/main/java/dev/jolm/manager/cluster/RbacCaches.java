package dev.jolm.manager.cluster;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.CacheScope;
import dev.jolm.kube.cache.ObjectCache;
import java.util.List;

/** The caches of ServiceAccounts and RBAC objects, whoever created them: anyone's can meet an operator's requirements. */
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

    /** The Roles of a namespace; for the empty name, the ClusterRoles. */
    public List<KubeObject> roles(String namespace) {
        return namespace.isEmpty() ? clusterRoles.all() : roles.in(namespace);
    }
}
