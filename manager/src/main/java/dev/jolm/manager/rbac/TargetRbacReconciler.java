package dev.jolm.manager.rbac;

import static java.util.stream.Collectors.toSet;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.group.Members;
import dev.jolm.manager.group.TargetRbac;
import dev.jolm.manager.install.Applier;
import dev.jolm.manager.install.Rejection;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.Membership;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Extends each operator's permissions to its target namespaces, and takes them back. Keys are CSVs as owner labels spell them. */
public final class TargetRbacReconciler implements Reconciler {
    private final OlmCaches olm;
    private final Writer writer;
    private final Events events;
    private final Members members;
    private final Tenancy tenancy;
    private final TargetRbac rbac;

    public TargetRbacReconciler(OlmCaches olm, Writer writer, Events events, Members members, Tenancy tenancy) {
        this.tenancy = tenancy;
        this.olm = olm;
        this.writer = writer;
        this.events = events;
        this.members = members;
        this.rbac = members.rbac();
    }

    @Override
    public String name() {
        return "target-rbac";
    }

    @Override
    public int workers() {
        return 4;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation() || before.isCopy() != after.isCopy(),
                csv -> List.of(Labels.ownerKey(csv.key())));
        members.watchGroups(triggers, Labels::ownerKey);
        rbac.watch(triggers, List::of);
        triggers.on(olm.copies, (before, after) -> false, copy -> {
            String home = copy.label(Labels.COPIED_FROM).orElse("");
            return olm.groups.in(home).stream().anyMatch(OperatorGroup::isGlobal)
                    ? List.of()
                    : List.of(Labels.ownerKey(new Key(home, copy.name())));
        });
    }

    @Override
    public Next reconcile(Key owner) {
        Optional<ClusterServiceVersion> found = rbac.csv(owner);
        if (found.isEmpty()) {
            rbac.noteRefusal(owner, Optional.empty());
            rbac.existing(owner).forEach(writer::delete);
            return Next.ON_CHANGE;
        }
        ClusterServiceVersion csv = found.get();
        if (csv.isDeleting()) {
            return Next.ON_CHANGE;
        }
        Membership standing = members.peek(csv);
        if (standing instanceof Membership.Member member) {
            return extend(csv, member.group());
        }
        if (standing instanceof Membership.Refused refused) {
            rbac.existing(owner).stream()
                    .filter(object -> refused.deleteDeployments() || isOutOfReach(object, csv))
                    .forEach(writer::delete);
        }
        return Next.ON_CHANGE;
    }

    /** One target that refuses an object keeps neither the other targets waiting nor old rights in place. */
    private Next extend(ClusterServiceVersion csv, OperatorGroup group) {
        List<KubeObject> wanted = rbac.wanted(csv, group);
        List<String> refusals = new ArrayList<>();
        Next next = Next.ON_CHANGE;
        for (KubeObject object : wanted) {
            try {
                write(object, csv, group);
            } catch (ApiException e) {
                if (!Rejection.isTransient(e) && !e.isNotFound()) {
                    refusals.add("cannot write " + object.describe() + ": "
                            + Rejection.of(e, group, "correct the CSV's permissions")
                                    .explanation() + ", or take that namespace out of the OperatorGroup's targets");
                }
                next = Next.BACK_OFF;
            }
        }
        Optional<String> refusal = refusals.stream().findFirst();
        if (rbac.noteRefusal(Labels.ownerKey(csv.key()), refusal)) {
            refusal.ifPresent(message -> events.warning(csv, "TargetRBACFailed", message));
        }
        Set<String> kept = wanted.stream().map(Resource::describe).collect(toSet());
        rbac.existing(Labels.ownerKey(csv.key())).stream()
                .filter(object -> !kept.contains(object.describe()))
                .forEach(writer::delete);
        return next;
    }

    /** An object in a target belongs to the CSV's copy there, but does not wait for it. */
    private void write(KubeObject object, ClusterServiceVersion csv, OperatorGroup group) {
        olm.copies
                .get(object.namespace(), csv.name())
                .filter(copy -> copy.label(Labels.COPIED_FROM).orElse("").equals(csv.namespace()))
                .ifPresent(copy -> OwnerReference.plain(copy).addTo(object.json()));
        new Applier(tenancy.forTargetsOf(csv, group)).apply(object.json());
    }

    /** A refused operator may still be running, so it keeps its rights wherever its group still points. */
    private boolean isOutOfReach(Resource object, ClusterServiceVersion csv) {
        List<OperatorGroup> groups = olm.groups.in(csv.namespace());
        return groups.size() == 1 && !groups.get(0).targets(object.namespace());
    }
}
