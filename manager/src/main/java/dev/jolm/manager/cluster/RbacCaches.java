package dev.jolm.manager.cluster;

import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.cache.Scope;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import java.util.List;

/** The caches of ServiceAccounts and RBAC objects, whoever created them: anyone's can meet an operator's requirements. */
public final class RbacCaches {
    public final Cache<KubeObject> serviceAccounts;
    public final Cache<KubeObject> roles;
    public final Cache<KubeObject> roleBindings;
    public final Cache<KubeObject> clusterRoles;
    public final Cache<KubeObject> clusterRoleBindings;
    public final Bindings bindings;

    RbacCaches(Caches caches) {
        this.serviceAccounts = caches.add(Types.SERVICE_ACCOUNT, Scope.ALL.metadataOnly());
        this.roles = caches.add(Types.ROLE, Scope.ALL);
        this.roleBindings = caches.add(Types.ROLE_BINDING, Scope.ALL);
        this.clusterRoles = caches.add(Types.CLUSTER_ROLE, Scope.ALL);
        this.clusterRoleBindings = caches.add(Types.CLUSTER_ROLE_BINDING, Scope.ALL);
        this.bindings = new Bindings(this);
    }

    /** The Roles of a namespace; for the empty name, the ClusterRoles. */
    public List<KubeObject> roles(String namespace) {
        return namespace.isEmpty() ? clusterRoles.all() : roles.in(namespace);
    }
}
