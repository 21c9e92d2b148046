package dev.jolm.admin.why;

import dev.jolm.admin.why.Explanation.RootCause;
import dev.jolm.admin.why.Explanation.State;
import dev.jolm.model.Key;
import dev.jolm.model.Text;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.ObjectReference;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.diagnosis.Cause;
import java.util.Optional;
import java.util.stream.Stream;

/** A Subscription and its InstallPlan. jolm's messages carry their remedies; upstream's get theirs here. */
final class SubscriptionSteps {
    private final Sight sight;
    private final Subscription subscription;

    /** Upstream OLM has no such condition. */
    private final Optional<Condition> ready;

    SubscriptionSteps(Sight sight, Subscription subscription) {
        this.sight = sight;
        this.subscription = subscription;
        this.ready = Condition.find(subscription.status().conditions(), "Ready");
    }

    boolean isReady() {
        return ready.filter(Condition::holds).isPresent();
    }

    Step subscription() {
        String channel = subscription.spec().channel();
        String detail = "package " + subscription.spec().name() + (channel.isEmpty() ? "" : ", channel " + channel);
        Optional<RootCause> cause = holding("ResolutionFailed")
                .map(failed -> ready.isPresent()
                        ? stated(ready.get().holds() ? failed : ready.get())
                        : UpstreamAdvice.unresolved(sight, subscription, failed))
                .or(() -> holding("BundleUnpackFailed")
                        .map(failed -> new RootCause(
                                failed.type(),
                                failed.message(),
                                unlessStated(UpstreamAdvice.unpackFailed(subscription)))));
        State state = cause.isPresent()
                ? State.Failed
                : subscription.status().lastUpdated().isEmpty() ? State.Waiting : State.OK;
        return new Step(new Explanation.Link(Subscription.TYPE.kind(), subscription.name(), state, detail), cause);
    }

    /** What its pin, a hold or a rollback keeps it from, which is no fault and yet may be what is asked about. */
    Stream<String> course() {
        return Stream.of(
                        SubscriptionConditionType.Pinned,
                        SubscriptionConditionType.RolledBack,
                        SubscriptionConditionType.UpgradeHeldBack)
                .flatMap(type -> Condition.find(subscription.status().conditions(), type).stream())
                .map(Condition::message);
    }

    /** Old plans are deleted, so one that is gone is no fault. */
    Optional<Step> plan(boolean running) {
        ObjectReference reference = subscription.status().installPlanRef();
        if (reference == null) {
            return Optional.empty();
        }
        Sight.Lookup found = sight.get(InstallPlan.TYPE, new Key(subscription.namespace(), reference.name()));
        return found.hidden()
                ? Optional.of(Step.hidden(InstallPlan.TYPE, reference.name()))
                : found.object().map(plan -> plan(InstallPlan.of(plan.json()), running));
    }

    /** Why it is not healthy although no link shows a fault; empty if it is. */
    Optional<RootCause> lastWord(ReleaseSteps release) {
        if (ready.isPresent()) {
            return ready.filter(found -> !found.holds())
                    .map(found -> Cause.statedIn(found.message())
                            .map(ReleaseSteps::rootCause)
                            .orElseGet(() -> stated(found)))
                    .or(() -> holding(StorageMigration.CONDITION).map(SubscriptionSteps::stated));
        }
        return holding("InstallPlanFailed")
                .or(() -> holding("InstallPlanPending")
                        .or(() -> holding("BundleUnpacking"))
                        .filter(pending -> !release.isRunning()))
                .map(found ->
                        new RootCause(found.type(), found.message().isEmpty() ? found.reason() : found.message(), ""))
                .or(() -> release.isRunning()
                        ? Optional.empty()
                        : Optional.of(UpstreamAdvice.noRelease(subscription, release.isHidden())));
    }

    private Step plan(InstallPlan plan, boolean running) {
        String phase = plan.status().phase();
        String releases = Text.list(plan.spec().clusterServiceVersionNames(), 3);
        if (phase.equals(InstallPlanPhase.Complete.name())) {
            return Step.of(InstallPlan.TYPE, plan.name(), State.OK, phase);
        }
        if (phase.equals(InstallPlanPhase.RequiresApproval.name())) {
            String problem = plan.status().message().isEmpty()
                    ? ""
                    : "; as things stand it would fail: " + plan.status().message();
            String command = "kubectl -n " + plan.namespace() + " patch installplan " + plan.name()
                    + " --type merge -p '{\"spec\":{\"approved\":true}}'";
            String detail = "awaits approval for " + releases
                    + (RemovedFields.listedOn(plan).isPresent() ? ", which drops users' values" : "");
            return running
                    ? Step.of(InstallPlan.TYPE, plan.name(), State.Waiting, detail + ": " + command + problem)
                    : Step.of(InstallPlan.TYPE, plan.name(), State.Waiting, detail)
                            .because(phase, "InstallPlan " + plan.name() + " awaits approval" + problem, command);
        }
        Optional<Condition> stopped =
                Condition.find(plan.status().conditions(), "Installed").filter(installed -> !installed.holds());
        String said = plan.status().message().isEmpty()
                ? stopped.map(Condition::message).orElse("")
                : plan.status().message();
        if (said.isEmpty() && !phase.equals(InstallPlanPhase.Failed.name())) {
            return Step.of(InstallPlan.TYPE, plan.name(), State.Waiting, "installing " + releases)
                    .because("Installing", "InstallPlan " + plan.name() + " is installing " + releases, "wait for it");
        }
        String reason = ready.filter(found -> !found.holds() && phase.equals(InstallPlanPhase.Failed.name()))
                .or(() -> stopped)
                .map(Condition::reason)
                .orElse("InstallComponentFailed");
        return Step.of(InstallPlan.TYPE, plan.name(), State.Failed, phase)
                .because(reason, said, unlessStated(UpstreamAdvice.planStopped(plan, said)));
    }

    private String unlessStated(String remedy) {
        return ready.isPresent() ? "" : remedy;
    }

    private static RootCause stated(Condition condition) {
        return new RootCause(condition.reason(), condition.message(), "");
    }

    private Optional<Condition> holding(String type) {
        return Condition.find(subscription.status().conditions(), type).filter(Condition::holds);
    }
}
