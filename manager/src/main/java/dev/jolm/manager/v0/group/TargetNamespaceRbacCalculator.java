package dev.jolm.manager.v0.group;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.cluster.RoleBindingIndex;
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

/** Computes an operator's desired and existing RBAC objects for its target namespaces. */
public final class TargetNamespaceRbacCalculator {
    private static final int OBJECTS_SHOWN = 3;

    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final Function<ObjectKey, List<ClusterServiceVersion>> csvsByOwnerKey;
    private final Function<ObjectKey, List<ClusterServiceVersion>> csvsByAccount;
    private final Function<String, List<OperatorGroup>> groupsTargeting;
    private final Map<ObjectCache<KubeObject>, Function<ObjectKey, List<KubeObject>>> byCsv = new LinkedHashMap<>();
    private final Map<ObjectKey, String> rejections = new ConcurrentHashMap<>();
    private final List<Consumer<ObjectKey>> rejectionListeners = new CopyOnWriteArrayList<>();

    TargetNamespaceRbacCalculator(
            OlmCaches olm, RbacCaches rbac, KubernetesKindCaches builtIn, CacheRegistry cacheRegistry) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.csvsByOwnerKey = olm.csvs.index(csv -> List.of(Labels.ownerKey(csv.key())));
        this.csvsByAccount = olm.csvs.index(csv -> csv.spec().permissions().stream()
                .map(permission -> account(csv, permission))
                .toList());
        this.groupsTargeting = olm.groups.index(group -> group.status().namespaces());
        for (ObjectCache<KubeObject> cache :
                List.of(rbac.roleBindings, rbac.clusterRoleBindings, rbac.roles, rbac.clusterRoles)) {
            byCsv.put(
                    cache,
                    cache.index(
                            object -> CsvRoleWithBindings.csvOf(object).stream().toList()));
        }
    }

    /** The original CSV that owner labels refer to. */
    public Optional<ClusterServiceVersion> csv(ObjectKey owner) {
        return csvsByOwnerKey.apply(owner).stream().filter(csv -> !csv.isCopy()).findFirst();
    }

    /**
     * Enqueues keys for a CSV, identified as in owner labels, when its RBAC changes or a target namespace is created or
     * deleted.
     */
    public void watch(ReconcileTriggers triggers, Function<ObjectKey, List<ObjectKey>> keys) {
        byCsv.keySet()
                .forEach(cache -> triggers.on(
                        cache,
                        object -> CsvRoleWithBindings.csvOf(object).map(keys).orElse(List.of())));
        Stream.of(rbac.roleBindings, rbac.clusterRoleBindings)
                .forEach(cache -> triggers.on(cache, binding -> usersOf(RoleBindingIndex.accounts(binding), keys)));
        Stream.of(rbac.roles, rbac.clusterRoles)
                .forEach(cache -> triggers.on(cache, role -> usersOf(rbac.bindings.boundTo(role), keys)));
        rejectionListeners.add(
                owner -> keys.apply(owner).forEach(key -> triggers.wake(key, "RBAC in target namespaces")));
        triggers.on(
                builtIn.namespaces,
                (before, after) -> before.isDeleting() != after.isDeleting(),
                namespace -> groupsTargeting.apply(namespace.name()).stream()
                        .flatMap(group -> olm.csvs.keysIn(group.namespace()).stream())
                        .flatMap(csv -> keys.apply(Labels.ownerKey(csv)).stream())
                        .toList());
    }

    /** The objects that a member of this OperatorGroup needs, each role before its bindings. */
    public List<KubeObject> desired(ClusterServiceVersion csv, OperatorGroup group) {
        List<String> targets = group.status().namespaces().stream()
                .filter(target -> !target.equals(csv.namespace()) && exists(target))
                .toList();
        List<CsvRoleWithBindings> grants = targets.isEmpty() ? List.of() : grants(csv);
        return targets.stream()
                .filter(target -> !grants.isEmpty() && !isAlreadyGranted(csv, grants, target))
                .flatMap(target -> grants.stream().flatMap(grant -> grant.in(target, cacheRegistry::find).stream()))
                .map(KubeObject::new)
                .toList();
    }

    /** The objects that were derived for a CSV, which may have been deleted. */
    public List<KubeObject> existing(ObjectKey owner) {
        List<CsvRoleWithBindings> grants = csv(owner).map(this::grants).orElse(List.of());
        return byCsv.values().stream()
                .flatMap(index -> index.apply(owner).stream())
                .filter(object -> isDerived(object, grants))
                .toList();
    }

    /** Records or clears the API server's rejection of a CSV's objects. Returns whether that is a change. */
    public boolean recordRejection(ObjectKey owner, Optional<String> rejection) {
        boolean news = !rejection.equals(Optional.ofNullable(
                rejection.isPresent() ? rejections.put(owner, rejection.get()) : rejections.remove(owner)));
        if (news) {
            rejectionListeners.forEach(listener -> listener.accept(owner));
        }
        return news;
    }

    Optional<String> missing(ClusterServiceVersion csv, OperatorGroup group) {
        List<String> missing = desired(csv, group).stream()
                .filter(object -> live(object).isEmpty())
                .map(Resource::describe)
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("waiting for the operator's permissions in its target namespaces: "
                        + rejections.getOrDefault(
                                Labels.ownerKey(csv.key()), UntrustedTextFormatter.list(missing, OBJECTS_SHOWN)));
    }

    /**
     * Whether the operator already has its permissions in a target namespace. Permissions from another CSV do not
     * count, because those of the replaced release are deleted with it.
     */
    public boolean isAlreadyGranted(ClusterServiceVersion csv, List<CsvRoleWithBindings> grants, String target) {
        ObjectKey owner = Labels.ownerKey(csv.key());
        Predicate<Resource> lasting = binding ->
                CsvRoleWithBindings.csvOf(binding).orElse(owner).equals(owner) && !isDerived(binding, grants);
        return csv.spec().permissions().stream().allMatch(permission -> {
            List<CsvSpec.PolicyRule> held = rbac.bindings.granted(account(csv, permission), target, lasting);
            return permission.rules().stream().allMatch(rule -> PolicyRuleCoverage.covers(held, rule));
        });
    }

    private static boolean isDerived(Resource object, List<CsvRoleWithBindings> grants) {
        return CsvRoleWithBindings.isDerived(object) || grants.stream().anyMatch(grant -> grant.wasPromotedTo(object));
    }

    private List<ObjectKey> usersOf(List<ObjectKey> accounts, Function<ObjectKey, List<ObjectKey>> keys) {
        return accounts.stream()
                .flatMap(account -> csvsByAccount.apply(account).stream())
                .flatMap(csv -> keys.apply(Labels.ownerKey(csv.key())).stream())
                .toList();
    }

    private static ObjectKey account(ClusterServiceVersion csv, CsvSpec.Permission permission) {
        return new ObjectKey(csv.namespace(), permission.serviceAccountName());
    }

    private List<CsvRoleWithBindings> grants(ClusterServiceVersion csv) {
        ObjectKey owner = Labels.ownerKey(csv.key());
        return CsvRoleWithBindings.of(
                csv,
                requireNonNull(byCsv.get(rbac.roles)).apply(owner),
                requireNonNull(byCsv.get(rbac.roleBindings)).apply(owner));
    }

    private Optional<Resource> live(Resource object) {
        return cacheRegistry.find(object.gvk(), object.key());
    }

    private boolean exists(String target) {
        return target.equals(TargetNamespaceCalculator.ALL) || builtIn.isActive(target);
    }
}
