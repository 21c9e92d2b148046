package dev.jolm.manager.group;

import static java.util.Objects.requireNonNull;

import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Bindings;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.rbac.PermissionGrant;
import dev.jolm.planner.rbac.PolicyRules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads which RBAC objects an operator should have for its target namespaces, and which it has. */
public final class TargetRbac {
    private static final int OBJECTS_SHOWN = 3;

    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Function<Key, List<ClusterServiceVersion>> csvsByOwnerKey;
    private final Function<Key, List<ClusterServiceVersion>> csvsByAccount;
    private final Function<String, List<OperatorGroup>> groupsTargeting;
    private final Map<Cache<KubeObject>, Function<Key, List<KubeObject>>> byCsv = new LinkedHashMap<>();
    private final Map<Key, String> refusals = new ConcurrentHashMap<>();
    private final List<Consumer<Key>> refusalListeners = new CopyOnWriteArrayList<>();

    TargetRbac(OlmCaches olm, RbacCaches rbac, BuiltInCaches builtIn, Caches caches) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.caches = caches;
        this.csvsByOwnerKey = olm.csvs.index(csv -> List.of(Labels.ownerKey(csv.key())));
        this.csvsByAccount = olm.csvs.index(csv -> csv.spec().permissions().stream()
                .map(permission -> account(csv, permission))
                .toList());
        this.groupsTargeting = olm.groups.index(group -> group.status().namespaces());
        for (Cache<KubeObject> cache :
                List.of(rbac.roleBindings, rbac.clusterRoleBindings, rbac.roles, rbac.clusterRoles)) {
            byCsv.put(
                    cache,
                    cache.index(object -> PermissionGrant.csvOf(object).stream().toList()));
        }
    }

    /** The original CSV that owner labels name. */
    public Optional<ClusterServiceVersion> csv(Key owner) {
        return csvsByOwnerKey.apply(owner).stream().filter(csv -> !csv.isCopy()).findFirst();
    }

    /** Wakes keys for a CSV, named as in owner labels, when its RBAC changes or a target namespace comes or goes. */
    public void watch(Triggers triggers, Function<Key, List<Key>> keys) {
        byCsv.keySet()
                .forEach(cache -> triggers.on(
                        cache, object -> PermissionGrant.csvOf(object).map(keys).orElse(List.of())));
        Stream.of(rbac.roleBindings, rbac.clusterRoleBindings)
                .forEach(cache -> triggers.on(cache, binding -> usersOf(Bindings.accounts(binding), keys)));
        Stream.of(rbac.roles, rbac.clusterRoles)
                .forEach(cache -> triggers.on(cache, role -> usersOf(rbac.bindings.boundTo(role), keys)));
        refusalListeners.add(
                owner -> keys.apply(owner).forEach(key -> triggers.wake(key, "RBAC in target namespaces")));
        triggers.on(
                builtIn.namespaces,
                (before, after) -> before.isDeleting() != after.isDeleting(),
                namespace -> groupsTargeting.apply(namespace.name()).stream()
                        .flatMap(group -> olm.csvs.keysIn(group.namespace()).stream())
                        .flatMap(csv -> keys.apply(Labels.ownerKey(csv)).stream())
                        .toList());
    }

    /** The objects that a member of this group needs, each role before its bindings. */
    public List<KubeObject> wanted(ClusterServiceVersion csv, OperatorGroup group) {
        List<String> targets = group.status().namespaces().stream()
                .filter(target -> !target.equals(csv.namespace()) && exists(target))
                .toList();
        List<PermissionGrant> grants = targets.isEmpty() ? List.of() : grants(csv);
        return targets.stream()
                .filter(target -> !grants.isEmpty() && !isHeldAnyway(csv, grants, target))
                .flatMap(target -> grants.stream().flatMap(grant -> grant.in(target, caches::find).stream()))
                .map(KubeObject::new)
                .toList();
    }

    /** The objects that were derived for a CSV, which may be gone. */
    public List<KubeObject> existing(Key owner) {
        List<PermissionGrant> grants = csv(owner).map(this::grants).orElse(List.of());
        return byCsv.values().stream()
                .flatMap(index -> index.apply(owner).stream())
                .filter(object -> isDerived(object, grants))
                .toList();
    }

    /** Records why the API server refuses a CSV's objects, or that it does not. True if that is news. */
    public boolean noteRefusal(Key owner, Optional<String> refusal) {
        boolean news = !refusal.equals(
                Optional.ofNullable(refusal.isPresent() ? refusals.put(owner, refusal.get()) : refusals.remove(owner)));
        if (news) {
            refusalListeners.forEach(listener -> listener.accept(owner));
        }
        return news;
    }

    Optional<String> missing(ClusterServiceVersion csv, OperatorGroup group) {
        List<String> missing = wanted(csv, group).stream()
                .filter(object -> live(object).isEmpty())
                .map(Resource::describe)
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("waiting for the operator's rights in its target namespaces: "
                        + refusals.getOrDefault(Labels.ownerKey(csv.key()), Text.list(missing, OBJECTS_SHOWN)));
    }

    /**
     * Whether the operator has its permissions in a target namespace already. Those that come with another CSV do not count,
     * since the release that this one replaces takes its own along.
     */
    public boolean isHeldAnyway(ClusterServiceVersion csv, List<PermissionGrant> grants, String target) {
        Key owner = Labels.ownerKey(csv.key());
        Predicate<Resource> lasting =
                binding -> PermissionGrant.csvOf(binding).orElse(owner).equals(owner) && !isDerived(binding, grants);
        return csv.spec().permissions().stream().allMatch(permission -> {
            List<CsvSpec.PolicyRule> held = rbac.bindings.granted(account(csv, permission), target, lasting);
            return permission.rules().stream().allMatch(rule -> PolicyRules.covers(held, rule));
        });
    }

    private static boolean isDerived(Resource object, List<PermissionGrant> grants) {
        return PermissionGrant.isDerived(object) || grants.stream().anyMatch(grant -> grant.wasPromotedTo(object));
    }

    private List<Key> usersOf(List<Key> accounts, Function<Key, List<Key>> keys) {
        return accounts.stream()
                .flatMap(account -> csvsByAccount.apply(account).stream())
                .flatMap(csv -> keys.apply(Labels.ownerKey(csv.key())).stream())
                .toList();
    }

    private static Key account(ClusterServiceVersion csv, CsvSpec.Permission permission) {
        return new Key(csv.namespace(), permission.serviceAccountName());
    }

    private List<PermissionGrant> grants(ClusterServiceVersion csv) {
        Key owner = Labels.ownerKey(csv.key());
        return PermissionGrant.of(
                csv,
                requireNonNull(byCsv.get(rbac.roles)).apply(owner),
                requireNonNull(byCsv.get(rbac.roleBindings)).apply(owner));
    }

    private Optional<Resource> live(Resource object) {
        return caches.find(object.gvk(), object.key());
    }

    private boolean exists(String target) {
        return target.equals(Targets.ALL) || builtIn.isActive(target);
    }
}
