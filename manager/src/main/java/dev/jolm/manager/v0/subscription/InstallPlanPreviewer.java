package dev.jolm.manager.v0.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Problem;
import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.plan.InstallPlanStalenessCheck;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.engine.subscription.ResolvedSubscriptionGroup;
import dev.jolm.engine.subscription.UpgradeSimulator;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Builds the InstallPlans that a Subscription would get, for a preview. It writes nothing. */
public final class InstallPlanPreviewer {
    private static final int MAX_STEPS = 100;

    private final NamespaceSubscriptionSyncer.Context context;

    InstallPlanPreviewer(NamespaceSubscriptionSyncer.Context context) {
        this.context = context;
    }

    /** Previews an existing InstallPlan as a single step. */
    public PreviewedInstallPlans of(InstallPlan plan) {

        if (plan.isComplete()) {
            return new PreviewedInstallPlans(
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(new Problem("PlanComplete", plan.describe() + " has already run.")));
        }
        if (InstallPlanStepConverter.releases(plan.status()).isEmpty()) {
            return new PreviewedInstallPlans(
                    List.of(),
                    List.of(),
                    List.of(new Problem(ChangePreview.IN_PROGRESS, plan.describe() + " does not list its steps yet")),
                    List.of());
        }
        List<Subscription> owners = InstallPlanStalenessCheck.owners(
                plan, context.olm().subscriptions.in(plan.namespace()));
        return new PreviewedInstallPlans(
                List.of(step(
                        plan,
                        !plan.spec().approved(),
                        InstallPlanApprovalHold.of(plan)
                                .filter(hold -> !hold.permissions().isEmpty()),
                        ReviewedPlanFingerprints.holdMessage(plan).isPresent())),
                owners,
                List.of(),
                shortcuts(
                        owners,
                        InstallPlanStepConverter.releases(plan.status()),
                        owners.stream().flatMap(owner -> SkippedRelease.of(owner).stream())));
    }

    /** Rises when a preview's preflight finds an invalid bundle, after which another preview may pass over it. */
    public long invalidBundles(String namespace) {
        return context.invalidBundles().count(namespace);
    }

    /** A note for each place where an InstallPlan leaves the channel's own edges. */
    private static List<Problem> shortcuts(
            List<Subscription> members, List<ResolvedRelease> releases, Stream<SkippedRelease> skipped) {
        Stream<Problem> edges = members.stream()
                .flatMap(member -> AddedUpgradeEdge.of(member)
                        .filter(edge -> releases.stream()
                                .anyMatch(release -> !release.rollback()
                                        && !release.replaces().isEmpty()
                                        && release.isFor(member)
                                        && release.version()
                                                .filter(edge::endsAt)
                                                .isPresent()))
                        .map(edge -> new Problem(
                                ChangePreview.EDGE_ADDED,
                                member.spec().name() + " " + edge + " is added by " + AddedUpgradeEdge.ANNOTATION
                                        + ", so its author may not have tested it."))
                        .stream());
        return Stream.concat(
                        edges, skipped.map(release -> new Problem(ChangePreview.RELEASE_SKIPPED, release.describe())))
                .toList();
    }

    /** If a Subscription with the same name exists, it is previewed with this one's spec and annotations. */
    public PreviewedInstallPlans of(
            Subscription proposed,
            List<Subscription> alsoEdited,
            OperatorGroup group,
            NonBlockingBundleReader bundles) {
        String namespace = group.namespace();
        Map<String, Subscription> subscriptions = new TreeMap<>();
        context.olm().subscriptions.in(namespace).stream()
                .filter(one -> !one.isDeleting())
                .forEach(one -> subscriptions.put(one.name(), one));
        alsoEdited.forEach(other -> subscriptions.computeIfPresent(other.name(), (name, live) -> edited(live, other)));
        subscriptions.merge(proposed.name(), proposed, InstallPlanPreviewer::edited);
        List<Subscription> start = List.copyOf(subscriptions.values());

        var proposer = new InstallPlanProposer(context, start, bundles);
        NamespaceResolutionScope scope =
                context.scopes().scopeOf(group, context.scopes().sources(namespace));
        Predicate<ResolvedSubscriptionGroup> previewed = resolved -> resolved.includes(proposed.name());
        UpgradeSimulator.UpgradePath path = new UpgradeSimulator(
                        scope, start, context.olm().originals(namespace), proposer)
                .run(previewed, MAX_STEPS);
        List<InstallPlanProposer.Proposal> proposals = path.rounds().stream()
                .flatMap(List::stream)
                .filter(previewed)
                .map(proposer::propose)
                .toList();
        InstallPlanProposer.Proposal last = proposals.get(proposals.size() - 1);

        List<PreviewedInstallPlans.Step> steps = steps(
                proposals.subList(0, proposals.size() - 1),
                Stream.concat(Stream.of(proposed), alsoEdited.stream()).toList(),
                group,
                bundles);
        List<Problem> notes = notes(last, proposed);
        proposals.forEach(proposal -> notes.addAll(shortcuts(
                proposal.members(),
                proposal.releases(),
                proposal.skipped().values().stream().flatMap(List::stream))));
        Optional<Problem> problem = last.blocker()
                .map(InstallPlanPreviewer::problemOf)
                .map(found -> PreviewedInstallPlans.atStep(steps.size() + 1, found));
        if (path.truncated()) {
            notes.add(new Problem(
                    "TooManySteps", "Only the first " + MAX_STEPS + " InstallPlans are shown; more follow."));
        }
        return new PreviewedInstallPlans(
                steps, proposals.get(0).members(), problem.stream().toList(), notes);
    }

    private static Subscription edited(Subscription live, Subscription proposed) {
        ObjectNode merged = live.json().deepCopy().set("spec", proposed.json().get("spec"));
        merged.withObject("/metadata").set("annotations", Json.tree(proposed.annotations()));
        return Subscription.of(merged);
    }

    private List<PreviewedInstallPlans.Step> steps(
            List<InstallPlanProposer.Proposal> proposals,
            List<Subscription> proposed,
            OperatorGroup group,
            NonBlockingBundleReader bundles) {
        // Confirming the preview replaces the reviews of the edited Subscriptions. Those of others still apply.
        var reviews = new PreviewMismatchApprovalCheck(context.olm().plans.in(group.namespace())).without(proposed);
        List<PreviewedInstallPlans.Step> steps = new ArrayList<>();
        for (InstallPlanProposer.Proposal proposal : proposals) {
            var approval = ManualApprovalDecision.evaluate(
                    proposal,
                    proposal.releases(),
                    new NewPermissionsApprovalCheck(context.rbac(), bundles, group),
                    reviews,
                    Optional.empty());
            InstallPlan plan = draft(approval, proposal.releases(), bundles);
            steps.add(step(
                    plan,
                    approval.isManual(),
                    approval.hold(),
                    approval.review().held()));
            reviews = reviews.after(plan);
        }
        return steps;
    }

    private static PreviewedInstallPlans.Step step(
            InstallPlan plan, boolean waits, Optional<InstallPlanApprovalHold> hold, boolean unreviewed) {
        String reason = hold.map(
                        any -> UpgradeAnnotations.HOLD_NEW_PERMISSIONS + " holds it because it adds permissions")
                .orElse(unreviewed ? "it differs from an earlier preview that was confirmed" : "approval is Manual");
        return new PreviewedInstallPlans.Step(plan, waits ? reason : "", hold);
    }

    private InstallPlan draft(
            ManualApprovalDecision approval, List<ResolvedRelease> releases, NonBlockingBundleReader bundles) {
        ObjectNode plan = InstallPlanBuilder.plan(approval, releases, 0);
        return InstallPlan.of(plan.set(
                "status",
                Json.tree(InstallPlanBuilder.status(
                        InstallPlan.of(plan), releases, bundles::read, context.olm().catalogSources::get))));
    }

    private static List<Problem> notes(InstallPlanProposer.Proposal proposal, Subscription subject) {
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

    private static Problem problemOf(MissingInstallPlanCause planBlocker) {
        if (planBlocker instanceof MissingInstallPlanCause.Unresolved unresolved) {
            return new Problem(unresolved.cause(), unresolved.message());
        }
        return new Problem(
                planBlocker instanceof MissingInstallPlanCause.UnpackFailed
                        ? SubscriptionReason.BundleUnpackFailed.name()
                        : ChangePreview.IN_PROGRESS,
                planBlocker.message());
    }
}
