package dev.jolm.manager.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Json;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.Review;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.plan.Terms;
import dev.jolm.planner.preview.ChangePreview;
import dev.jolm.planner.preview.ChangePreview.Remark;
import dev.jolm.resolver.Standing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs a namespace's rounds in memory, with each chosen release succeeding at once. */
public final class Courses {
    /** For all the bundles of a course; the API server gives a request a minute. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final int MAX_STEPS = 100;

    private final Round.Tools tools;
    private final BundleStore store;
    private final Cluster cluster;

    Courses(Round.Tools tools, BundleStore store) {
        this.tools = tools;
        this.store = store;
        this.cluster = tools.cluster();
    }

    /** The one step of a plan that exists. */
    public Course of(InstallPlan plan) {
        List<Release> releases = Steps.releases(plan.status());
        if (plan.isComplete()) {
            return new Course(
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(new Remark("PlanComplete", plan.describe() + " has run already.")));
        }
        if (releases.isEmpty()) {
            return new Course(
                    List.of(),
                    List.of(),
                    List.of(new Remark(ChangePreview.IN_PROGRESS, plan.describe() + " does not list its steps yet")),
                    List.of());
        }
        return new Course(
                List.of(step(
                        plan,
                        releases,
                        !plan.spec().approved(),
                        PlanHold.of(plan).filter(hold -> !hold.permissions().isEmpty()),
                        Review.holdOf(plan).isPresent())),
                Terms.owners(plan, cluster.subscriptions.in(plan.namespace())),
                List.of(),
                List.of());
    }

    /** If a Subscription of that name exists, it is taken to have this one's spec and annotations. */
    public Course of(Subscription wouldBe, OperatorGroup group) {
        var scene = new ImaginedNamespace(
                cluster.subscriptions.in(group.namespace()), cluster.originals(group.namespace()));
        scene.put(wouldBe);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Proposal first = next(scene, wouldBe, group, deadline);
        List<Course.Step> steps = new ArrayList<>();
        Proposal last = first;
        while (!last.releases().isEmpty() && steps.size() < MAX_STEPS) {
            Approval approval = approval(last, new PermissionHold(cluster, store, group).of(last));
            steps.add(step(draft(last), last.releases(), approval.isManual(), approval.hold(), false));
            last.releases().forEach(release -> scene.install(release, store.read(release.bundle()), group));
            last = next(scene, wouldBe, group, deadline);
        }
        List<Remark> notes = notes(last, wouldBe);
        Optional<Remark> problem =
                last.obstacle().map(Courses::remark).map(found -> Course.atStep(steps.size() + 1, found));
        if (!last.releases().isEmpty()) {
            notes.add(new Remark(
                    "TooManySteps", "Only the first " + MAX_STEPS + " InstallPlans are shown; more follow."));
        }
        return new Course(steps, first.members(), problem.stream().toList(), notes);
    }

    private Proposal next(ImaginedNamespace scene, Subscription subject, OperatorGroup group, long deadline) {
        return new Proposals(tools, scene.subscriptions(), Duration.ofNanos(deadline - System.nanoTime()), () -> {})
                .imagining(group, tools.surroundings().sources(group.namespace()), scene.installed()).stream()
                        .filter(proposal -> proposal.members().stream()
                                .anyMatch(member -> member.name().equals(subject.name())))
                        .findFirst()
                        .orElseThrow();
    }

    /** No review holds it, since confirming the preview makes a new one. */
    private static Approval approval(Proposal proposal, Optional<PlanHold> hold) {
        return new Approval(proposal.members(), hold, Optional.empty(), PlanContent.UNJUDGED);
    }

    private static Course.Step step(
            InstallPlan plan, List<Release> releases, boolean waits, Optional<PlanHold> hold, boolean unreviewed) {
        String reason = hold.map(any -> UpgradePolicy.HOLD_NEW_PERMISSIONS + " holds it, as it adds permissions")
                .orElse(unreviewed ? "it differs from an earlier preview that was confirmed" : "approval is Manual");
        return new Course.Step(plan, releases, waits ? reason : "", hold);
    }

    private InstallPlan draft(Proposal proposal) {
        ObjectNode plan = PlanDrafts.plan(approval(proposal, Optional.empty()), proposal.releases(), 0);
        return InstallPlan.of(plan.set(
                "status",
                Json.tree(PlanDrafts.status(
                        InstallPlan.of(plan), proposal.releases(), store::read, cluster.catalogSources::get))));
    }

    private static List<Remark> notes(Proposal proposal, Subscription subject) {
        List<Remark> notes = new ArrayList<>();
        for (Standing member : proposal.group().members()) {
            if (member.name().equals(subject.name())) {
                member.notes()
                        .forEach(note -> notes.add(new Remark(note.reason().name(), note.message())));
            }
            member.deprecations()
                    .forEach(notice -> notes.add(new Remark(notice.type().name(), notice.message())));
        }
        return notes;
    }

    private static Remark remark(Obstacle obstacle) {
        if (obstacle instanceof Obstacle.Unresolved unresolved) {
            return new Remark(unresolved.cause(), unresolved.message());
        }
        return new Remark(
                obstacle instanceof Obstacle.UnpackFailed
                        ? SubscriptionConditions.UNPACK_FAILED
                        : ChangePreview.IN_PROGRESS,
                obstacle.message());
    }
}
