package dev.jolm.manager.v0.subscription;

import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.group.ClusterRoleAggregationCheck;
import dev.jolm.engine.group.OperatorGroupRoleRenderer;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.engine.rbac.ProvidedApiRoleRenderer;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps a release from becoming ready until users have their roles for its APIs. It never makes one unready. */
public final class UserRolesReadinessGate {
    /** Most waits are shorter than this, and are not worth a status write. */
    private static final Duration UNREPORTED = Duration.ofSeconds(3);

    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /**
     * @param overdue the condition that says what is still missing after the timeout
     * @param recheck when the result changes by itself
     */
    record Result(OperatorHealth health, Optional<Condition> overdue, Optional<Instant> recheck) {}

    private record Wait(
            String csvUid,
            Instant since,
            ClusterRoleAggregationCheck roles,
            ClusterRoleAggregationCheck.PendingRole pending) {}

    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final CacheRegistry cacheRegistry;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final Clock clock;

    /** By Subscription. Guarded by this. */
    private final Map<ObjectKey, Wait> waits = new HashMap<>();

    public UserRolesReadinessGate(
            OlmCaches olm,
            RbacCaches rbac,
            CacheRegistry cacheRegistry,
            TenantCatalogAuthorizer tenantAuthorizer,
            Clock clock) {
        this.olm = olm;
        this.rbac = rbac;
        this.cacheRegistry = cacheRegistry;
        this.tenantAuthorizer = tenantAuthorizer;
        this.clock = clock;
    }

    /** Roles change often during installs and each reconcile resolves, so a namespace wakes only when its wait ends. */
    void watch(ReconcileTriggers triggers) {
        triggers.on(rbac.clusterRoles, this::namespacesReleasedBy);
        olm.subscriptions.onChange((before, after) -> {
            if (before != null && after == null) {
                forget(before.key());
            }
        });
    }

    /** @param health the operator's health apart from its roles */
    Result check(Subscription subscription, Optional<ClusterServiceVersion> installed, OperatorHealth health) {
        boolean sameRelease = installed
                .filter(csv -> csv.name().equals(subscription.status().installedCSV()))
                .isPresent();
        Optional<Condition> ready = subscription.condition(SubscriptionConditionType.Ready);
        Optional<Condition> overdue = subscription
                .condition(SubscriptionConditionType.UserRolesMissing)
                .filter(any -> sameRelease);
        // An operator that upstream OLM installed has no Ready condition yet.
        boolean wasReady = sameRelease && ready.map(Condition::holds).orElse(true);
        if (installed.isEmpty() || !health.isReady() || (wasReady && overdue.isEmpty())) {
            forget(subscription.key());
            return new Result(health, overdue, Optional.empty());
        }
        ClusterServiceVersion csv = installed.get();
        Wait wait = await(subscription.key(), csv, rolesOf(csv)).orElse(null);
        if (wait == null) {
            return new Result(health, Optional.empty(), Optional.empty());
        }
        Instant now = clock.instant();
        Instant deadline = wait.since.plus(TIMEOUT);
        if (overdue.isPresent() || !now.isBefore(deadline)) {
            return new Result(health, Optional.of(overdueCondition(wait)), Optional.empty());
        }
        Optional<Condition> progress = SubscriptionProgressThrottle.progress(subscription.status());
        boolean unreported = progress.isPresent() && now.isBefore(wait.since.plus(UNREPORTED));
        boolean upgrading = ready.filter(found -> found.holds() || found.hasReason(SubscriptionReason.Upgrading))
                .isPresent();
        Problem waiting = unreported
                ? progress.get().problem()
                : new Problem(
                        upgrading ? SubscriptionReason.Upgrading : SubscriptionReason.Installing,
                        csv.name() + " is running, and waits for the ClusterRoles that give users access to its APIs: "
                                + wait.pending.message() + " yet");
        return new Result(
                OperatorHealth.notReady(waiting, List.of(csv)),
                Optional.empty(),
                Optional.of(unreported ? wait.since.plus(UNREPORTED) : deadline));
    }

    private static Condition overdueCondition(Wait wait) {
        return Condition.of(
                SubscriptionConditionType.UserRolesMissing,
                true,
                SubscriptionReason.TimedOut,
                "users may lack access to the operator's APIs, because " + wait.pending.message()
                        + "; check jolm's log for that role, and that kube-controller-manager is running");
    }

    /** Leaves out the APIs that {@code ProvidedApiRolesReconciler} writes no roles for. */
    private ClusterRoleAggregationCheck rolesOf(ClusterServiceVersion csv) {
        List<KubeObject> apiRoles = new ArrayList<>();
        for (ProvidedApiRoleRenderer.Api api : ProvidedApiRoleRenderer.apis(csv)) {
            List<KubeObject> roles = cacheRegistry
                    .find(api.definedBy().gvk(), ObjectKey.cluster(api.definition()))
                    .filter(definition -> !definition.isDeleting())
                    .stream()
                    .flatMap(definition -> ProvidedApiRoleRenderer.of(api.stem(), Map.of(api, definition)).stream())
                    .map(KubeObject::new)
                    .toList();
            // Asking for the permission can take a request, so ask last.
            if (roles.stream().allMatch(role -> ClusterRoleAggregationCheck.isWritten(role, live(role.name())))
                    || tenantAuthorizer.mayGrantAccess(csv, api)) {
                apiRoles.addAll(roles);
            }
        }
        List<KubeObject> groupRoles = olm.groups.in(csv.namespace()).stream()
                .flatMap(group -> OperatorGroupRoleRenderer.of(group, List.of(csv)).stream())
                .map(KubeObject::new)
                .toList();
        return new ClusterRoleAggregationCheck(apiRoles, groupRoles, this::live);
    }

    private Optional<KubeObject> live(String role) {
        return rbac.clusterRoles.get(ObjectKey.cluster(role));
    }

    private synchronized Optional<Wait> await(
            ObjectKey subscription, ClusterServiceVersion csv, ClusterRoleAggregationCheck roles) {
        Instant since = Optional.ofNullable(waits.remove(subscription))
                .filter(earlier -> earlier.csvUid.equals(csv.uid()))
                .map(Wait::since)
                .orElseGet(clock::instant);
        Optional<Wait> wait = roles.pending().map(pending -> new Wait(csv.uid(), since, roles, pending));
        wait.ifPresent(found -> waits.put(subscription, found));
        return wait;
    }

    private synchronized List<ObjectKey> namespacesReleasedBy(Resource role) {
        List<ObjectKey> released = new ArrayList<>();
        waits.replaceAll((subscription, wait) -> {
            if (!wait.pending.mayBeSatisfiedBy(role)) {
                return wait;
            }
            Optional<ClusterRoleAggregationCheck.PendingRole> next = wait.roles.pending();
            if (next.isEmpty()) {
                released.add(ObjectKey.cluster(subscription.namespace()));
            }
            return new Wait(wait.csvUid, wait.since, wait.roles, next.orElse(wait.pending));
        });
        return released;
    }

    private synchronized void forget(ObjectKey subscription) {
        waits.remove(subscription);
    }
}
