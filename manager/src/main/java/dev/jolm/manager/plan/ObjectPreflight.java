package dev.jolm.manager.plan;

import dev.jolm.manager.bundle.InstallDecision;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.crd.CrdGate;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.manager.install.UpstreamAdoption;
import dev.jolm.model.Resource;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.PlannedRelease;
import dev.jolm.planner.plan.UnservedApis;
import dev.jolm.planner.render.BundleObject;
import org.jspecify.annotations.Nullable;

/** Finds what would stop one object of a bundle from being written. */
final class ObjectPreflight {

    private final PlanContext context;
    private final Cluster cluster;
    private final PlannedRelease planned;
    private final BundleObject bundleObject;
    private final PreflightCheck check;

    ObjectPreflight(PlanContext context, PlannedRelease planned, BundleObject bundleObject, PreflightCheck check) {
        this.context = context;
        this.cluster = context.cluster();
        this.planned = planned;
        this.bundleObject = bundleObject;
        this.check = check;
    }

    void run() {
        check.dryRun(
                bundleObject,
                () -> {
                    if (context.objects().isServed(bundleObject) && bundleObject.isCrd()) {
                        checkCrd();
                    } else if (context.objects().isServed(bundleObject)) {
                        checkDecision(context.objects().foresee(bundleObject, planned.csv()));
                    } else if (!bundleObject.bundleKind().isAddOn()
                            || (demandsAllApis() && !context.provides(bundleObject.gvk()))) {
                        check.add(UnservedApis.of(bundleObject, planned.name()));
                    }
                },
                rejection -> false);
    }

    private void checkDecision(InstallDecision decision) {
        Resource live = decision.live();
        decision.conflict().ifPresent(check::add);
        if (!isBeingDeleted(live) && decision.writes()) {
            // A binding is checked against its role, which may come with the same plan.
            check.dryRun(
                    bundleObject,
                    () -> context.applier().dryRun(decision.desired()),
                    rejection -> rejection.isNotFound() || UpstreamAdoption.clashesWithUpstream(live, rejection));
        }
    }

    private void checkCrd() {
        if (isBeingDeleted(cluster.builtIn.crds.get(bundleObject.key()).orElse(null))) {
            return;
        }
        CrdGate gate = context.objects().crds();
        CrdOutcome change = gate.decide(
                bundleObject,
                planned.csv(),
                context.subscriptions(),
                context.earlierSteps().crd(bundleObject.name()).orElse(null));
        check.add(change);
        gate.rehearse(context.objects().writerFor(context.writer(), bundleObject, planned.csv()), change);
    }

    private boolean isBeingDeleted(@Nullable Resource live) {
        if (live == null || !live.isDeleting()) {
            return false;
        }
        check.add(new Finding(
                Finding.Reason.ObjectConflict,
                live.describe() + " is still being deleted; if that lasts, check its finalizers ("
                        + String.join(", ", live.finalizers()) + ")"));
        return true;
    }

    private boolean demandsAllApis() {
        return context.subscriptions().stream()
                .anyMatch(subscription -> subscription
                        .annotation(UpgradePolicy.MISSING_APIS)
                        .orElse("")
                        .equals("fail"));
    }
}
