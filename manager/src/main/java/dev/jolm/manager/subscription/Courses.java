package dev.jolm.manager.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Json;
import dev.jolm.model.Problem;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.plan.Terms;
import dev.jolm.planner.preview.ChangePreview;
import dev.jolm.planner.subscription.NamespaceScope;
import dev.jolm.planner.subscription.ResolvedGroup;
import dev.jolm.planner.subscription.ResolvedSubscription;
import dev.jolm.planner.subscription.UpgradeSimulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Drafts the InstallPlans that a Subscription would get, for a preview. It writes nothing. */
public final class Courses {
    /** For all the bundles of a preview; the API server gives a request a minute. */
    private static final Duration UNPACK_WAIT = Duration.ofSeconds(20);

    private static final int MAX_STEPS = 100;

    private final NamespaceSync.Context context;
    private final BundleStore store;
    private final Cluster cluster;

    Courses(NamespaceSync.Context context) {
        this.context = context;
        this.store = context.store();
        this.cluster = context.cluster();
    }

    /** The one step of a plan that exists. */
    public Course of(InstallPlan plan) {

        if (plan.isComplete()) {
            return new Course(
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(new Problem("PlanComplete", plan.describe() + " has run already.")));
        }
        if (Steps.releases(plan.status()).isEmpty()) {
            return new Course(
                    List.of(),
                    List.of(),
                    List.of(new Problem(ChangePreview.IN_PROGRESS, plan.describe() + " does not list its steps yet")),
                    List.of());
        }
        return new Course(
                List.of(step(
                        plan,
                        !plan.spec().approved(),
                        PlanHold.of(plan).filter(hold -> !hold.permissions().isEmpty()),
                        ReviewedFingerprints.holdOf(plan).isPresent())),
                Terms.owners(plan, cluster.olm.subscriptions.in(plan.namespace())),
                List.of(),
                List.of());
    }

    /** If a Subscription of that name exists, it is taken to have this one's spec and annotations. */
    public Course of(Subscription wouldBe, OperatorGroup group) {
        String namespace = group.namespace();
        Map<String, Subscription> subscriptions = new TreeMap<>();
        cluster.olm.subscriptions.in(namespace).stream()
                .filter(one -> !one.isDeleting())
                .forEach(one -> subscriptions.put(one.name(), one));
        subscriptions.merge(wouldBe.name(), wouldBe, Courses::edited);
        List<Subscription> start = List.copyOf(subscriptions.values());

        var proposer = new PlanProposer(context, start, UNPACK_WAIT, () -> {});
        NamespaceScope scope = context.scopes().scopeOf(group, context.scopes().sources(namespace));
        Predicate<ResolvedGroup> previewed = resolved -> resolved.includes(wouldBe.name());
        UpgradeSimulator.UpgradePath path = new UpgradeSimulator(
                        scope, start, cluster.olm.originals(namespace), proposer)
                .run(previewed, MAX_STEPS);
        List<PlanProposer.Proposal> proposals = path.rounds().stream()
                .flatMap(List::stream)
                .filter(previewed)
                .map(proposer::propose)
                .toList();
        PlanProposer.Proposal last = proposals.get(proposals.size() - 1);

        List<Course.Step> steps = steps(proposals.subList(0, proposals.size() - 1), wouldBe, group);
        List<Problem> notes = notes(last, wouldBe);
        Optional<Problem> problem =
                last.obstacle().map(Courses::remark).map(found -> Course.atStep(steps.size() + 1, found));
        if (path.truncated()) {
            notes.add(new Problem(
                    "TooManySteps", "Only the first " + MAX_STEPS + " InstallPlans are shown; more follow."));
        }
        return new Course(steps, proposals.get(0).members(), problem.stream().toList(), notes);
    }

    private static Subscription edited(Subscription live, Subscription wouldBe) {
        ObjectNode merged = live.json().deepCopy().set("spec", wouldBe.json().get("spec"));
        merged.withObject("/metadata").set("annotations", Json.tree(wouldBe.annotations()));
        return Subscription.of(merged);
    }

    private List<Course.Step> steps(List<PlanProposer.Proposal> proposals, Subscription wouldBe, OperatorGroup group) {
        // Confirming the preview replaces its own review. Those of the other Subscriptions stay.
        var reviews = new ReviewHold(cluster.olm.plans.in(group.namespace())).without(wouldBe);
        List<Course.Step> steps = new ArrayList<>();
        for (PlanProposer.Proposal proposal : proposals) {
            var approval = PlanApproval.judge(
                    proposal,
                    proposal.releases(),
                    new PermissionHold(cluster.rbac, store, group),
                    reviews,
                    Optional.empty());
            InstallPlan plan = draft(approval, proposal.releases());
            steps.add(step(
                    plan,
                    approval.isManual(),
                    approval.hold(),
                    approval.review().held()));
            reviews = reviews.after(plan);
        }
        return steps;
    }

    private static Course.Step step(InstallPlan plan, boolean waits, Optional<PlanHold> hold, boolean unreviewed) {
        String reason = hold.map(any -> UpgradePolicy.HOLD_NEW_PERMISSIONS + " holds it, as it adds permissions")
                .orElse(unreviewed ? "it differs from an earlier preview that was confirmed" : "approval is Manual");
        return new Course.Step(plan, waits ? reason : "", hold);
    }

    private InstallPlan draft(PlanApproval approval, List<Release> releases) {
        ObjectNode plan = InstallPlanDrafts.plan(approval, releases, 0);
        return InstallPlan.of(plan.set(
                "status",
                Json.tree(InstallPlanDrafts.status(
                        InstallPlan.of(plan), releases, store::read, cluster.olm.catalogSources::get))));
    }

    private static List<Problem> notes(PlanProposer.Proposal proposal, Subscription subject) {
        List<Problem> notes = new ArrayList<>();
        for (ResolvedSubscription member : proposal.group().members()) {
            if (member.name().equals(subject.name())) {
                member.notes()
                        .forEach(note -> notes.add(new Problem(note.reason().name(), note.message())));
            }
            member.deprecations()
                    .forEach(notice -> notes.add(new Problem(notice.type().name(), notice.message())));
        }
        return notes;
    }

    private static Problem remark(Obstacle obstacle) {
        if (obstacle instanceof Obstacle.Unresolved unresolved) {
            return new Problem(unresolved.cause(), unresolved.message());
        }
        return new Problem(
                obstacle instanceof Obstacle.UnpackFailed
                        ? SubscriptionReason.BundleUnpackFailed.name()
                        : ChangePreview.IN_PROGRESS,
                obstacle.message());
    }
}
