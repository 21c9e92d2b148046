package dev.jolm.manager.plan;

import dev.jolm.manager.bundle.Placement;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.crd.CrdGate;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.manager.install.Adoption;
import dev.jolm.model.Resource;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.PlannedRelease;
import dev.jolm.planner.plan.UnservedApis;
import org.jspecify.annotations.Nullable;

/** Finds what would stop one object of a bundle from being written. */
final class PartPreflight {

    private final Attempt attempt;
    private final Cluster cluster;
    private final PlannedRelease planned;
    private final Part part;
    private final PreflightCheck check;

    PartPreflight(Attempt attempt, PlannedRelease planned, Part part, PreflightCheck check) {
        this.attempt = attempt;
        this.cluster = attempt.cluster();
        this.planned = planned;
        this.part = part;
        this.check = check;
    }

    void run() {
        check.dryRun(
                part,
                () -> {
                    if (attempt.objects().isServed(part) && part.isCrd()) {
                        checkCrd();
                    } else if (attempt.objects().isServed(part)) {
                        checkPlacement(attempt.objects().foresee(part, planned.csv()));
                    } else if (!part.bundleKind().isAddOn() || (demandsAllApis() && !attempt.provides(part.gvk()))) {
                        check.add(UnservedApis.of(part, planned.name()));
                    }
                },
                rejection -> false);
    }

    private void checkPlacement(Placement placement) {
        Resource live = placement.live();
        placement.conflict().ifPresent(check::add);
        if (!isBeingDeleted(live) && placement.writes()) {
            // A binding is checked against its role, which may come with the same plan.
            check.dryRun(
                    part,
                    () -> attempt.applier().dryRun(placement.desired()),
                    rejection -> rejection.isNotFound() || Adoption.clashesWithUpstream(live, rejection));
        }
    }

    private void checkCrd() {
        if (isBeingDeleted(cluster.crds.get(part.key()).orElse(null))) {
            return;
        }
        CrdGate gate = attempt.objects().crds();
        CrdOutcome change = gate.decide(
                part,
                planned.csv(),
                attempt.subscriptions(),
                attempt.earlierSteps().crd(part.name()).orElse(null));
        check.add(change);
        gate.rehearse(attempt.objects().writerFor(attempt.writer(), part, planned.csv()), change);
    }

    private boolean isBeingDeleted(@Nullable Resource live) {
        if (live == null || !live.isDeleting()) {
            return false;
        }
        check.add(new Finding(
                Finding.Reason.ObjectConflict,
                live.describe() + " is still being deleted; if that lasts, see to its finalizers ("
                        + String.join(", ", live.finalizers()) + ")"));
        return true;
    }

    private boolean demandsAllApis() {
        return attempt.subscriptions().stream()
                .anyMatch(subscription -> subscription
                        .annotation(UpgradePolicy.MISSING_APIS)
                        .orElse("")
                        .equals("fail"));
    }
}
