package dev.jolm.manager.v0.rbac;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import dev.jolm.manager.v0.group.OperatorGroupMembershipResolver;
import dev.jolm.manager.v0.group.TargetNamespaceRbacCalculator;
import dev.jolm.manager.v0.install.ObjectApplier;
import dev.jolm.manager.v0.install.RejectedWriteExplanation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Grants and revokes each operator's permissions in its target namespaces. Keys identify CSVs as owner labels do. */
public final class TargetNamespaceRbacReconciler implements Reconciler {
    private final OlmCaches olm;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final OperatorGroupMembershipResolver members;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final TargetNamespaceRbacCalculator rbac;

    public TargetNamespaceRbacReconciler(
            OlmCaches olm,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            OperatorGroupMembershipResolver members,
            TenantCatalogAuthorizer tenantAuthorizer) {
        this.tenantAuthorizer = tenantAuthorizer;
        this.olm = olm;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.members = members;
        this.rbac = members.rbac();
    }

    @Override
    public String name() {
        return "target-rbac";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(4);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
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
                    : List.of(Labels.ownerKey(new ObjectKey(home, copy.name())));
        });
    }

    @Override
    public Requeue reconcile(ObjectKey owner) {
        Optional<ClusterServiceVersion> found = rbac.csv(owner);
        if (found.isEmpty()) {
            rbac.recordRejection(owner, Optional.empty());
            delete(owner, object -> true);
            return Requeue.ON_CHANGE;
        }
        ClusterServiceVersion csv = found.get();
        if (csv.isDeleting()) {
            return Requeue.ON_CHANGE;
        }
        OperatorGroupMembership standing = members.peek(csv);
        if (standing instanceof OperatorGroupMembership.Member member) {
            return grant(csv, member.group());
        }
        if (standing instanceof OperatorGroupMembership.Rejected rejected) {
            delete(owner, object -> rejected.deleteDeployments() || isOutsideTargets(object, csv));
        }
        return Requeue.ON_CHANGE;
    }

    /** A rejection in one target namespace must not block the others, or the removal of old permissions. */
    private Requeue grant(ClusterServiceVersion csv, OperatorGroup group) {
        List<KubeObject> wanted = rbac.desired(csv, group);
        List<String> rejections = new ArrayList<>();
        ApiException unreported = null;
        for (KubeObject object : wanted) {
            try {
                write(object, csv, group);
            } catch (ApiException e) {
                if (e.isContested()) {
                    rejections.add(e.getMessage());
                } else if (!RejectedWriteExplanation.isTransient(e) && !e.isNotFound()) {
                    rejections.add("cannot write " + object.describe() + ": "
                            + RejectedWriteExplanation.of(e, group, "fix the CSV's permissions")
                                    .explanation() + ", or remove that namespace from the OperatorGroup's targets");
                } else if (unreported == null) {
                    unreported = e;
                }
            }
        }
        Optional<String> rejection = rejections.stream().findFirst();
        if (rbac.recordRejection(Labels.ownerKey(csv.key()), rejection)) {
            rejection.ifPresent(message -> eventRecorder.warning(csv, "TargetRBACFailed", message));
        }
        Set<String> kept = wanted.stream().map(Resource::describe).collect(toSet());
        delete(Labels.ownerKey(csv.key()), object -> !kept.contains(object.describe()));
        if (unreported != null) {
            // The queue reports it if it lasts.
            throw unreported;
        }
        return rejection.isPresent() ? Requeue.BACK_OFF : Requeue.ON_CHANGE;
    }

    private void delete(ObjectKey owner, Predicate<KubeObject> unwanted) {
        IndependentWriteRunner.forEach(
                rbac.existing(owner).stream().filter(unwanted).toList(), writer::delete);
    }

    /** An object in a target namespace is owned by the copied CSV there, but does not wait for the copy to exist. */
    private void write(KubeObject object, ClusterServiceVersion csv, OperatorGroup group) {
        olm.copies
                .get(object.namespace(), csv.name())
                .filter(copy -> copy.label(Labels.COPIED_FROM).orElse("").equals(csv.namespace()))
                .ifPresent(copy -> OwnerReference.plain(copy).addTo(object.json()));
        new ObjectApplier(tenantAuthorizer.forTargetsOf(csv, group)).apply(object.json());
    }

    /**
     * A rejected operator may still be running, so it keeps its permissions in the namespaces that its OperatorGroup
     * still targets.
     */
    private boolean isOutsideTargets(Resource object, ClusterServiceVersion csv) {
        List<OperatorGroup> groups = olm.groups.in(csv.namespace());
        return groups.size() == 1 && !groups.get(0).targets(object.namespace());
    }
}
