package dev.jolm.manager.group;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.GroupStatus;
import dev.jolm.planner.group.Targets;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Writes each OperatorGroup's status, and keeps its list of provided APIs in step with the CSVs beside it. */
public final class GroupReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final Writer writer;
    private final Clock clock;
    private final Claims claims;
    private final Function<Boolean, List<OperatorGroup>> groupsBySelectorUse;

    public GroupReconciler(
            OlmCaches olm, RbacCaches rbac, BuiltInCaches builtIn, Writer writer, Clock clock, Members members) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.writer = writer;
        this.clock = clock;
        this.claims = members.claims();
        this.groupsBySelectorUse = olm.groups.index(group -> List.of(Targets.bySelector(group)));
    }

    @Override
    public String name() {
        return "operatorgroup";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(olm.groups, this::groupsBeside);
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation() || before.isCopy() != after.isCopy(),
                this::groupsBeside);
        triggers.on(
                rbac.serviceAccounts,
                account -> olm.groups.in(account.namespace()).stream()
                        .filter(group -> group.spec().serviceAccountName().equals(account.name()))
                        .map(Resource::key)
                        .toList());
        triggers.on(
                builtIn.namespaces,
                (before, after) -> !before.labels().equals(after.labels()),
                namespace -> groupsBySelectorUse.apply(true).stream()
                        .filter(group -> Targets.selects(group, namespace))
                        .map(Resource::key)
                        .toList());
    }

    @Override
    public Next reconcile(Key key) {
        olm.groups.get(key).ifPresent(group -> {
            Optional<KubeObject> account =
                    rbac.serviceAccounts.get(key.namespace(), group.spec().serviceAccountName());
            writer.status(
                    group,
                    GroupStatus.of(
                            group, olm.groups.in(key.namespace()), account, builtIn.namespaces::all, clock.instant()));
            account.ifPresent(found -> writer.label(found, Map.of(Labels.MANAGED, "true"), List.of()));
            claims.settle(key);
        });
        return Next.ON_CHANGE;
    }

    private List<Key> groupsBeside(Resource object) {
        return olm.groups.keysIn(object.namespace());
    }
}
