package dev.jolm.manager.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Json;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.plan.PlanFingerprint;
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
                        ReviewedFingerprints.holdOf(plan).isPresent())),
                Terms.owners(plan, cluster.subscriptions.in(plan.namespace())),
                List.of(),
                List.of());
    }

    /** If a Subscription of that name exists, it is taken to have this one's spec and annotations. */
    public Course of(Subscription wouldBe, OperatorGroup group) {
        var scene = new ImaginedNamespace(
                cluster.subscriptions.in(group.namespace()), cluster.originals(group.namespace()));
        scene.put(wouldBe);
        // Confirming the preview replaces its own review. Those of the other Subscriptions stay.
        scene.removeReview(wouldBe);
        var reviews = new ReviewHold(cluster.plans.in(group.namespace()));
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        Proposal first = next(scene, wouldBe, group, deadline);
        List<Course.Step> steps = new ArrayList<>();
        Proposal last = first;
        while (!last.releases().isEmpty() && steps.size() < MAX_STEPS) {
            String fingerprint = PlanFingerprint.of(last.releases(), store::read, group);
            var approval = new Approval(
                    last.members(),
                    new PermissionHold(cluster, store, group).of(last),
                    Optional.empty(),
                    reviews.judge(fingerprint, last.releases(), last.members()));
            steps.add(step(
                    draft(last),
                    last.releases(),
                    approval.isManual(),
                    approval.hold(),
                    approval.content().held()));
            last.members().stream()
                    .filter(member -> ReviewedFingerprints.of(member)
                            .filter(review -> review.endsWith(fingerprint) || !review.lists(fingerprint))
                            .isPresent())
                    .forEach(scene::removeReview);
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

    private static Course.Step step(
            InstallPlan plan, List<Release> releases, boolean waits, Optional<PlanHold> hold, boolean unreviewed) {
        String reason = hold.map(any -> UpgradePolicy.HOLD_NEW_PERMISSIONS + " holds it, as it adds permissions")
                .orElse(unreviewed ? "it differs from an earlier preview that was confirmed" : "approval is Manual");
        return new Course.Step(plan, releases, waits ? reason : "", hold);
    }

    private InstallPlan draft(Proposal proposal) {
        var approval = new Approval(proposal.members(), Optional.empty(), Optional.empty(), PlanContent.UNJUDGED);
        ObjectNode plan = PlanDrafts.plan(approval, proposal.releases(), 0);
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
                        ? SubscriptionReason.BundleUnpackFailed.name()
                        : ChangePreview.IN_PROGRESS,
                obstacle.message());
    }
}
