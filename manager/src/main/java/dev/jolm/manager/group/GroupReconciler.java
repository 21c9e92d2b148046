package dev.jolm.manager.group;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.GroupStatus;
import dev.jolm.planner.group.Targets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Writes each OperatorGroup's status, and keeps its list of provided APIs in step with the CSVs beside it. */
public final class GroupReconciler implements Reconciler {
    private final Cluster cluster;
    private final Claims claims;
    private final Function<Boolean, List<OperatorGroup>> groupsBySelectorUse;

    public GroupReconciler(Cluster cluster, Members members) {
        this.cluster = cluster;
        this.claims = members.claims();
        this.groupsBySelectorUse = cluster.groups.index(group -> List.of(Targets.bySelector(group)));
    }

    @Override
    public String name() {
        return "operatorgroup";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(cluster.groups, this::groupsBeside);
        triggers.on(
                cluster.csvs,
                (before, after) -> before.generation() != after.generation() || before.isCopy() != after.isCopy(),
                this::groupsBeside);
        triggers.on(
                cluster.serviceAccounts,
                account -> cluster.groups.in(account.namespace()).stream()
                        .filter(group -> group.spec().serviceAccountName().equals(account.name()))
                        .map(Resource::key)
                        .toList());
        triggers.on(
                cluster.namespaces,
                (before, after) -> !before.labels().equals(after.labels()),
                namespace -> groupsBySelectorUse.apply(true).stream()
                        .filter(group -> Targets.selects(group, namespace))
                        .map(Resource::key)
                        .toList());
    }

    @Override
    public Next reconcile(Key key) {
        cluster.groups.get(key).ifPresent(group -> {
            Optional<KubeObject> account =
                    cluster.serviceAccounts.get(key.namespace(), group.spec().serviceAccountName());
            cluster.writer()
                    .status(
                            group,
                            GroupStatus.of(
                                    group,
                                    cluster.groups.in(key.namespace()),
                                    account,
                                    cluster.namespaces::all,
                                    cluster.now()));
            account.ifPresent(found -> cluster.writer().label(found, Map.of(Labels.MANAGED, "true"), List.of()));
            claims.settle(key);
        });
        return Next.ON_CHANGE;
    }

    private List<Key> groupsBeside(Resource object) {
        return cluster.groups.keysIn(object.namespace());
    }
}
