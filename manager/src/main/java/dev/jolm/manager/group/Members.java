package dev.jolm.manager.group;

import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.Membership;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Answers where a CSV stands with its OperatorGroup. A manager has one, shared by its reconcilers. */
public final class Members {
    private final OlmCaches olm;
    private final Tenancy tenancy;
    private final Claims claims;
    private final TargetRbac targetRbac;

    public Members(
            OlmCaches olm, RbacCaches rbac, BuiltInCaches builtIn, Caches caches, Writer writer, Tenancy tenancy) {
        this.tenancy = tenancy;
        this.olm = olm;
        this.claims = new Claims(olm, writer);
        this.targetRbac = new TargetRbac(olm, rbac, builtIn, caches);
    }

    /** Makes the group checks, and claims or gives up the CSV's APIs. A member's APIs are in its group's list. */
    public Membership check(ClusterServiceVersion csv) {
        return tenancy.narrow(csv, claims.check(csv));
    }

    /** What {@link #check} would answer, with nothing claimed. */
    public Membership peek(ClusterServiceVersion csv) {
        return tenancy.narrow(csv, claims.peek(csv));
    }

    /** As above, if its namespace had this group, which need not exist. */
    public Membership peek(ClusterServiceVersion csv, OperatorGroup group) {
        return claims.peek(csv, List.of(group));
    }

    /** What a member still lacks of its RBAC in the target namespaces that exist, as a message; empty if nothing. */
    public Optional<String> missingRbac(ClusterServiceVersion csv, OperatorGroup group) {
        return targetRbac.missing(csv, group);
    }

    /** Wakes the key of each CSV for which {@link #check} or {@link #missingRbac} may answer differently. */
    public void watch(Triggers triggers) {
        watchGroups(triggers, UnaryOperator.identity());
        targetRbac.watch(
                triggers,
                owner -> targetRbac.csv(owner).map(Resource::key).stream().toList());
    }

    /** Wakes a key for each CSV that a change of its own or an overlapping group concerns. */
    public void watchGroups(Triggers triggers, UnaryOperator<Key> keyForCsv) {
        triggers.on(
                olm.groups,
                (before, after) -> before.generation() != after.generation()
                        || !before.status().equals(after.status()),
                group -> olm.csvs.keysIn(group.namespace()).stream()
                        .map(keyForCsv)
                        .toList());
        triggers.on(
                olm.groups,
                Claims::differ,
                group -> claims.contenders(group).stream().map(keyForCsv).toList());
    }

    public TargetRbac rbac() {
        return targetRbac;
    }

    Claims claims() {
        return claims;
    }
}
