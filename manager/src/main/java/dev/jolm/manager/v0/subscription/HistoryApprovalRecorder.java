package dev.jolm.manager.v0.subscription;

import dev.jolm.api.upgrade.InstallPlanApproval;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.kube.KubeClient;
import java.util.Optional;

/** Adds to a new history entry the InstallPlan that installed its release, and who approved that. */
record HistoryApprovalRecorder(KubeClient kube, NamespaceInstallPlanManager plans) {
    ReleaseHistory complete(ReleaseHistory known, ReleaseHistory next) {
        Optional<ReleaseHistoryEntry> added = next.current()
                .filter(entry -> !known.current().map(ReleaseHistoryEntry::name).equals(Optional.of(entry.name())));
        return added.flatMap(entry -> plans.installing(entry.name())
                        .filter(plan -> plan.spec().approved())
                        .map(plan -> entry.installedBy(plan.name(), approvalOf(plan))))
                .map(next::withCurrent)
                .orElse(next);
    }

    /** The cache does not keep other clients' managed fields. */
    private InstallPlanApproval approvalOf(InstallPlan plan) {
        return plan.spec().approval().equals(InstallPlan.MANUAL)
                ? kube.get(InstallPlan.TYPE, plan.key())
                        .map(InstallPlanApproval::of)
                        .orElse(InstallPlanApproval.NONE)
                : InstallPlanApproval.NONE;
    }
}
