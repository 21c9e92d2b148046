package dev.jolm.manager.v0.plan;

import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.UnservedApiDiagnostics;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.manager.v0.bundle.BundleObjectApplyDecision;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import dev.jolm.manager.v0.crd.GuardedCrdWriter;
import dev.jolm.manager.v0.install.UpstreamObjectAdopter;
import org.jspecify.annotations.Nullable;

/** Checks whether one object of a bundle can be written. */
final class BundleObjectPreflightChecker {

    private final InstallPlanExecutionContext context;
    private final RenderedRelease planned;
    private final BundleObject bundleObject;
    private final PreflightFindingCollector check;

    BundleObjectPreflightChecker(
            InstallPlanExecutionContext context,
            RenderedRelease planned,
            BundleObject bundleObject,
            PreflightFindingCollector check) {
        this.context = context;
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
                        checkDecision(context.objects().decideInstall(bundleObject, planned.csv()));
                    } else if (!bundleObject.bundleKind().isAddOn()
                            || (requiresAllApis() && !context.provides(bundleObject.gvk()))) {
                        check.add(UnservedApiDiagnostics.of(bundleObject, planned.name()));
                    }
                },
                rejection -> false,
                () -> bundleObject.isCrd()
                        && context.builtIn().crds.get(bundleObject.key()).isEmpty());
    }

    private void checkDecision(BundleObjectApplyDecision decision) {
        Resource live = decision.live();
        decision.conflict().ifPresent(check::add);
        if (!isBeingDeleted(live) && decision.writes()) {
            // A binding is validated against its role, which the same InstallPlan may not have created yet.
            check.dryRun(
                    bundleObject,
                    () -> context.applier().dryRun(decision.desired()),
                    rejection -> rejection.isNotFound() || UpstreamObjectAdopter.clashesWithUpstream(live, rejection),
                    () -> live == null || !bundleObject.bundleKind().holdsData());
        }
    }

    private void checkCrd() {
        if (isBeingDeleted(context.builtIn().crds.get(bundleObject.key()).orElse(null))) {
            return;
        }
        GuardedCrdWriter gate = context.objects().crds();
        CrdWriteCheckResult change = gate.decide(
                bundleObject,
                planned.csv(),
                context.subscriptions(),
                context.earlierSteps().crd(bundleObject.name()).orElse(null));
        check.add(change);
        gate.dryRun(context.objects().writerFor(context.writer(), bundleObject, planned.csv()), change);
    }

    private boolean isBeingDeleted(@Nullable Resource live) {
        if (live == null || !live.isDeleting()) {
            return false;
        }
        check.add(new InstallPlanProblem(
                InstallPlanProblem.Reason.ObjectConflict,
                live.describe() + " is still being deleted; if this persists, check its finalizers ("
                        + String.join(", ", live.finalizers()) + ")"));
        return true;
    }

    private boolean requiresAllApis() {
        return context.subscriptions().stream()
                .anyMatch(subscription -> subscription
                        .annotation(UpgradeAnnotations.MISSING_APIS)
                        .orElse("")
                        .equals("fail"));
    }
}
