package dev.jolm.admin.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.admin.install.InstallResult.Ending;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Watch;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.planner.preview.PlanPreview;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A change to a Subscription in progress: an install, an upgrade or a rollback. */
public final class Install {
    private final Kube kube;
    private final Scene scene;
    private final Goal goal;
    private final Optional<JsonNode> statusBefore;

    /** A plan with one spec. The manager may withdraw an approval, and the plan is then decided anew. */
    private record PlanRevision(String uid, long generation) {
        static PlanRevision of(InstallPlan plan) {
            return new PlanRevision(plan.uid(), plan.generation());
        }
    }

    /** Each plan that has waited; none for one that was approved. */
    private final Map<PlanRevision, Optional<UnapprovedPlan>> decisions = new HashMap<>();

    private Install(Kube kube, Key subscription, Goal goal, BooleanSupplier change) {
        this.kube = kube;
        this.goal = goal;
        this.scene = new Scene(kube, subscription);
        Optional<JsonNode> status = status();
        this.statusBefore = change.getAsBoolean() ? status : Optional.empty();
    }

    /** Subscribes, in a namespace that has its OperatorGroup. */
    public static Install start(Kube kube, Wish wish, String namespace) {
        Subscription subscription = wish.subscription(namespace);
        return start(kube, subscription.key(), Goal.ANY_RELEASE, () -> {
            kube.apply(Subscription.TYPE, subscription.json());
            return true;
        });
    }

    /** @param change makes the writes, and tells whether there were any that the manager has to answer */
    public static Install start(Kube kube, Key subscription, Goal goal, BooleanSupplier change) {
        return new Install(kube, subscription, goal, change);
    }

    /** Reports each step on the calling thread, until all runs, or status shows why it will not, or time is up. */
    public InstallResult follow(Duration timeout, Consumer<InstallEvent> listener) throws InterruptedException {
        BlockingQueue<Runnable> changes = new LinkedBlockingQueue<>();
        scene.read(kube);
        List<Watch> watches =
                Scene.KINDS.stream().map(type -> watch(type, changes)).toList();
        try {
            return follow(changes, Instant.now().plus(timeout), listener);
        } finally {
            watches.forEach(Watch::close);
        }
    }

    private InstallResult follow(BlockingQueue<Runnable> changes, Instant end, Consumer<InstallEvent> listener)
            throws InterruptedException {
        scene.report(listener);
        Instant deadline = end.plus(decide());
        Verdict last = verdict();
        Instant due = Instant.now().plus(last.settling());
        while (true) {
            Instant next = Collections.min(List.of(due, deadline));
            Runnable change = next.isAfter(Instant.now())
                    ? changes.poll(Duration.between(Instant.now(), next).toMillis() + 1, TimeUnit.MILLISECONDS)
                    : null;
            if (change != null) {
                change.run();
            } else {
                // Each kind has a watch of its own, so only a fresh read shows them all at one time.
                scene.read(kube);
            }
            scene.report(listener);
            deadline = deadline.plus(decide());
            Verdict verdict = verdict();
            if (change == null && (verdict.agreesWith(last) || !Instant.now().isBefore(deadline))) {
                return verdict.result();
            }
            if (!verdict.agreesWith(last)) {
                last = verdict;
                due = Instant.now().plus(verdict.settling());
            }
        }
    }

    /** Approves the plan that waits, if it is to be. Returns how long that took, since it is previewed again. */
    private Duration decide() {
        Optional<InstallPlan> plan =
                scene.waitingPlan().filter(waiting -> !decisions.containsKey(PlanRevision.of(waiting)));
        if (plan.isEmpty()) {
            return Duration.ZERO;
        }
        Instant start = Instant.now();
        decisions.put(PlanRevision.of(plan.get()), approve(plan.get()));
        return Duration.between(start, Instant.now());
    }

    private Optional<UnapprovedPlan> approve(InstallPlan plan) {
        Optional<PlanPreview> step = goal.approvable(plan);
        if (step.isEmpty()) {
            return Optional.of(new UnapprovedPlan(
                    plan,
                    goal.shown().isEmpty()
                            ? Optional.empty()
                            : Approvals.difference(plan, goal.shown())
                                    .or(() -> ReviewedFingerprints.holdOf(plan)
                                            .map(any -> "its fingerprint is not one that the preview showed"))));
        }
        try {
            return Approvals.approve(kube, plan, step.get())
                    .map(changed -> new UnapprovedPlan(plan, Optional.of(changed)));
        } catch (ApiException e) {
            // The role edit may change a Subscription and not approve its plan, which then waits for someone who may.
            if (e.isForbidden()) {
                return Optional.of(new UnapprovedPlan(plan, Optional.empty()));
            }
            throw e;
        }
    }

    private Verdict verdict() {
        boolean starting =
                scene.snapshot().filter(Snapshot::hasUnfinishedRelease).isPresent();
        Optional<UnapprovedPlan> declined = scene.waitingPlan()
                .filter(plan -> !(starting && goal.isPartOfStep(plan)))
                .flatMap(plan -> decisions.getOrDefault(PlanRevision.of(plan), Optional.empty()));
        String outstanding = scene.hasRun(goal.release()) ? "" : goal.release();
        return scene.snapshot()
                .map(snapshot -> Verdict.of(snapshot, outstanding, declined, !status().equals(statusBefore)))
                .orElseGet(() -> new Verdict(
                        new InstallResult(
                                Ending.Failed,
                                "SubscriptionDeleted",
                                "its Subscription was deleted meanwhile",
                                List.of()),
                        Verdict.FAULT));
    }

    private Optional<JsonNode> status() {
        return scene.asked().map(asked -> asked.json().path("status"));
    }

    private Watch watch(ApiType type, BlockingQueue<Runnable> changes) {
        return kube.watch(type, scene.selection(), new Watch.Listener() {
            @Override
            public void changed(KubeObject object) {
                changes.add(() -> scene.put(object));
            }

            @Override
            public void deleted(KubeObject object) {
                changes.add(() -> scene.remove(object));
            }

            /** A watch never tells of an object that went between the last read and its own start. */
            @Override
            public void listed(String resourceVersion) {
                changes.add(() -> scene.read(kube));
            }
        });
    }
}
