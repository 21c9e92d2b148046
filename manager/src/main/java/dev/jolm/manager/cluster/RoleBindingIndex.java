package dev.jolm.manager.cluster;

import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Looks up in the caches which RBAC rules are bound to which ServiceAccounts. */
public final class RoleBindingIndex {
    private final RbacCaches rbac;
    private final Function<ObjectKey, List<KubeObject>> localByAccount;
    private final Function<ObjectKey, List<KubeObject>> globalByAccount;
    private final Function<ObjectKey, List<KubeObject>> localByRole;
    private final Function<ObjectKey, List<KubeObject>> globalByRole;

    RoleBindingIndex(RbacCaches rbac) {
        this.rbac = rbac;
        this.localByAccount = rbac.roleBindings.index(RoleBindingIndex::accounts);
        this.globalByAccount = rbac.clusterRoleBindings.index(RoleBindingIndex::accounts);
        this.localByRole = rbac.roleBindings.index(binding -> List.of(RbacObjectHelpers.roleOf(binding)));
        this.globalByRole = rbac.clusterRoleBindings.index(binding -> List.of(RbacObjectHelpers.roleOf(binding)));
    }

    public List<CsvSpec.PolicyRule> granted(ObjectKey account, String namespace) {
        return granted(account, namespace, binding -> true);
    }

    /** The rules that a ServiceAccount has in a namespace through the bindings that match the predicate. */
    public List<CsvSpec.PolicyRule> granted(ObjectKey account, String namespace, Predicate<Resource> counts) {
        return Stream.concat(
                        globalByAccount.apply(account).stream(),
                        localByAccount.apply(account).stream()
                                .filter(binding -> binding.namespace().equals(namespace)))
                .filter(counts)
                .map(RbacObjectHelpers::roleOf)
                .distinct()
                .flatMap(role -> (role.namespace().isEmpty() ? rbac.clusterRoles : rbac.roles).get(role).stream())
                .flatMap(role -> RbacObjectHelpers.rules(role).stream())
                .toList();
    }

    /** The ServiceAccounts that a Role or ClusterRole is bound to. */
    public List<ObjectKey> boundTo(Resource role) {
        return Stream.concat(localByRole.apply(role.key()).stream(), globalByRole.apply(role.key()).stream())
                .flatMap(binding -> accounts(binding).stream())
                .toList();
    }

    public static List<ObjectKey> accounts(Resource binding) {
        return Json.items(binding.json().path("subjects"))
                .flatMap(subject -> RbacObjectHelpers.account(subject, binding.namespace()).stream())
                .toList();
    }
}
