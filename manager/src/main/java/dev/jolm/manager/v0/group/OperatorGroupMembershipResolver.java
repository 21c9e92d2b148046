package dev.jolm.manager.v0.group;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Determines a CSV's OperatorGroup membership. All reconcilers share one instance. */
public final class OperatorGroupMembershipResolver {
    private final OlmCaches olm;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final ProvidedApiTracker apiTracker;
    private final TargetNamespaceRbacCalculator namespaceRbac;

    public OperatorGroupMembershipResolver(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            ObjectWriter writer,
            TenantCatalogAuthorizer tenantAuthorizer) {
        this.tenantAuthorizer = tenantAuthorizer;
        this.olm = olm;
        this.apiTracker = new ProvidedApiTracker(olm, writer);
        this.namespaceRbac = new TargetNamespaceRbacCalculator(olm, rbac, builtIn, cacheRegistry);
    }

    /**
     * Runs the OperatorGroup checks, and claims or releases the CSV's APIs. A member's APIs are listed in its
     * OperatorGroup.
     */
    public OperatorGroupMembership check(ClusterServiceVersion csv) {
        return tenantAuthorizer.restrict(csv, apiTracker.check(csv));
    }

    /** Like {@link #check}, but claims nothing. */
    public OperatorGroupMembership peek(ClusterServiceVersion csv) {
        return tenantAuthorizer.restrict(csv, apiTracker.peek(csv));
    }

    /** Like {@link #check}, but claims nothing and assumes this OperatorGroup, which need not exist. */
    public OperatorGroupMembership peek(ClusterServiceVersion csv, OperatorGroup group) {
        return apiTracker.peek(csv, List.of(group));
    }

    /** A message about the RBAC that a member still lacks in existing target namespaces; empty if it lacks none. */
    public Optional<String> missingRbac(ClusterServiceVersion csv, OperatorGroup group) {
        return namespaceRbac.missing(csv, group);
    }

    /** Enqueues each CSV for which the result of {@link #check} or {@link #missingRbac} may have changed. */
    public void watch(ReconcileTriggers triggers) {
        watchGroups(triggers, UnaryOperator.identity());
        namespaceRbac.watch(
                triggers,
                owner -> namespaceRbac.csv(owner).map(Resource::key).stream().toList());
    }

    /** Enqueues a key for each CSV that is affected by a change in its own or an overlapping OperatorGroup. */
    public void watchGroups(ReconcileTriggers triggers, UnaryOperator<ObjectKey> keyForCsv) {
        triggers.on(
                olm.groups,
                (before, after) -> before.generation() != after.generation()
                        || !before.status().equals(after.status()),
                group -> olm.csvs.keysIn(group.namespace()).stream()
                        .map(keyForCsv)
                        .toList());
        triggers.on(
                olm.groups,
                ProvidedApiTracker::differ,
                group -> apiTracker.competingCsvs(group).stream().map(keyForCsv).toList());
    }

    public TargetNamespaceRbacCalculator rbac() {
        return namespaceRbac;
    }

    ProvidedApiTracker claims() {
        return apiTracker;
    }
}
