package dev.jolm.client.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.install.InstallProgress.PendingResult;
import dev.jolm.client.install.InstallProgress.UnapprovedPlan;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListWatcher;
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

/** Watches an install, upgrade or rollback until it ends, and approves the InstallPlans that were reviewed. */
public final class InstallWatcher {
    private final KubeClient kube;
    private final InstallObjectsSnapshot objects;
    private final SubscriptionChangeGoal desiredRelease;
    private final Optional<JsonNode> statusBefore;

    /** One generation of an InstallPlan. If the manager withdraws an approval, the plan is evaluated again. */
    private record PlanRevision(String uid, long generation) {
        static PlanRevision of(InstallPlan plan) {
            return new PlanRevision(plan.uid(), plan.generation());
        }
    }

    /** Every InstallPlan seen awaiting approval. The value is empty if it was approved. */
    private final Map<PlanRevision, Optional<UnapprovedPlan>> decisions = new HashMap<>();

    private InstallWatcher(
            KubeClient kube, ObjectKey subscription, SubscriptionChangeGoal desiredRelease, BooleanSupplier change) {
        this.kube = kube;
        this.desiredRelease = desiredRelease;
        this.objects = new InstallObjectsSnapshot(kube, subscription);
        Optional<JsonNode> status = status();
        this.statusBefore = change.getAsBoolean() ? status : Optional.empty();
    }

    /** Applies the Subscription. The namespace must already have an OperatorGroup. */
    public static InstallWatcher start(KubeClient kube, Subscription subscription) {
        return start(kube, subscription.key(), SubscriptionChangeGoal.ANY_RELEASE, () -> {
            kube.apply(Subscription.TYPE, subscription.json());
            return true;
        });
    }

    /** @param change performs the writes, and returns whether the manager has to react to any of them */
    public static InstallWatcher start(
            KubeClient kube, ObjectKey subscription, SubscriptionChangeGoal desiredRelease, BooleanSupplier change) {
        return new InstallWatcher(kube, subscription, desiredRelease, change);
    }

    /**
     * Reports each step on the calling thread, until everything is running, a status shows a failure, or the timeout
     * expires.
     */
    public OperatorChangeResult follow(Duration timeout, Consumer<InstallProgressEvent> listener)
            throws InterruptedException {
        BlockingQueue<Runnable> changes = new LinkedBlockingQueue<>();
        objects.read(kube);
        List<ListWatcher> watches = InstallObjectsSnapshot.KINDS.stream()
                .map(type -> watch(type, changes))
                .toList();
        try {
            return follow(changes, Instant.now().plus(timeout), listener);
        } finally {
            watches.forEach(ListWatcher::close);
        }
    }

    private OperatorChangeResult follow(
            BlockingQueue<Runnable> changes, Instant end, Consumer<InstallProgressEvent> listener)
            throws InterruptedException {
        objects.report(listener);
        Instant deadline = end.plus(decide());
        PendingResult last = pendingResult();
        Instant due = Instant.now().plus(last.gracePeriod());
        while (true) {
            Instant next = Collections.min(List.of(due, deadline));
            Runnable change = next.isAfter(Instant.now())
                    ? changes.poll(Duration.between(Instant.now(), next).toMillis() + 1, TimeUnit.MILLISECONDS)
                    : null;
            if (change != null) {
                change.run();
            } else {
                // Each kind has its own watch, so only a fresh read gives a consistent view.
                objects.read(kube);
            }
            objects.report(listener);
            deadline = deadline.plus(decide());
            PendingResult pending = pendingResult();
            if (change == null && (pending.agreesWith(last) || !Instant.now().isBefore(deadline))) {
                return pending.result();
            }
            if (!pending.agreesWith(last)) {
                last = pending;
                due = Instant.now().plus(pending.gracePeriod());
            }
        }
    }

    /**
     * Approves the pending InstallPlan if it was reviewed. Returns the time taken, because that needs another preview.
     */
    private Duration decide() {
        Optional<InstallPlan> plan =
                objects.waitingPlan().filter(waiting -> !decisions.containsKey(PlanRevision.of(waiting)));
        if (plan.isEmpty()) {
            return Duration.ZERO;
        }
        Instant start = Instant.now();
        decisions.put(PlanRevision.of(plan.get()), approve(plan.get()));
        return Duration.between(start, Instant.now());
    }

    private Optional<UnapprovedPlan> approve(InstallPlan plan) {
        Optional<InstallPlanPreview> step = desiredRelease.approvable(plan);
        if (step.isEmpty()) {
            return Optional.of(new UnapprovedPlan(
                    plan,
                    desiredRelease.shown().isEmpty()
                            ? Optional.empty()
                            : InstallPlanApprover.difference(plan, desiredRelease.shown())
                                    .or(() -> ReviewedPlanFingerprints.holdMessage(plan)
                                            .map(any -> "its fingerprint was not in the preview"))));
        }
        try {
            return InstallPlanApprover.approve(kube, plan, step.get())
                    .map(changed -> new UnapprovedPlan(plan, Optional.of(changed)));
        } catch (ApiException e) {
            // The edit role can change a Subscription but not approve its InstallPlan, which then waits for someone who
            // can.
            if (e.isForbidden()) {
                return Optional.of(new UnapprovedPlan(plan, Optional.empty()));
            }
            throw e;
        }
    }

    private PendingResult pendingResult() {
        boolean starting =
                objects.progress().filter(InstallProgress::hasUnfinishedRelease).isPresent();
        Optional<UnapprovedPlan> declined = objects.waitingPlan()
                .filter(plan -> !(starting && desiredRelease.isPartOfStep(plan)))
                .flatMap(plan -> decisions.getOrDefault(PlanRevision.of(plan), Optional.empty()));
        String outstanding = objects.hasRun(desiredRelease.release()) ? "" : desiredRelease.release();
        return objects.progress()
                .map(progress -> progress.pendingResult(outstanding, declined, !status().equals(statusBefore)))
                .orElse(PendingResult.SUBSCRIPTION_DELETED);
    }

    private Optional<JsonNode> status() {
        return objects.requested().map(asked -> asked.json().path("status"));
    }

    private ListWatcher watch(ApiType type, BlockingQueue<Runnable> changes) {
        return kube.watch(type, objects.selection(), new ListWatcher.Listener() {
            @Override
            public void changed(KubeObject object) {
                changes.add(() -> objects.put(object));
            }

            @Override
            public void deleted(KubeObject object) {
                changes.add(() -> objects.remove(object));
            }

            /** A watch does not report an object that was deleted between the last read and the start of the watch. */
            @Override
            public void listed(String resourceVersion) {
                changes.add(() -> objects.read(kube));
            }
        });
    }
}
