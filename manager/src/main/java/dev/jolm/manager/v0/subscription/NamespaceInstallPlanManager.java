package dev.jolm.manager.v0.subscription;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.engine.plan.InstallPlanStalenessCheck;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which InstallPlans of a namespace to keep, create and delete during one reconcile. */
final class NamespaceInstallPlanManager {
    private static final int RETAINED_PLANS = 5;

    /** After this, an error is not transient, and another release may be what fixes it. */
    private static final Duration RETRY_GRACE = Duration.ofMinutes(2);

    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final ObjectWriter writer;
    private final NonBlockingBundleReader bundles;
    private final Instant now;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final List<InstallPlan> plans;
    private final Set<String> inUse = new HashSet<>();
    private final List<InstallPlan> unpublished = new ArrayList<>();

    /** Construct this before reading the CSVs, so that the CSVs of every complete plan are among those read. */
    NamespaceInstallPlanManager(
            OlmCaches olm,
            RbacCaches rbac,
            ObjectWriter writer,
            NonBlockingBundleReader bundles,
            List<Subscription> subscriptions,
            Instant now) {
        this.now = now;
        this.olm = olm;
        this.rbac = rbac;
        this.writer = writer;
        this.bundles = bundles;
        this.namespace = subscriptions.get(0).namespace();
        this.subscriptions = subscriptions;
        this.plans = new ArrayList<>(olm.plans.in(namespace).stream()
                .filter(plan -> !plan.isDeleting())
                .toList());
        plans.sort(Comparator.<InstallPlan>comparingLong(plan -> plan.spec().generation())
                .thenComparing(plan -> plan.text("/metadata/creationTimestamp"))
                .reversed());
    }

    /**
     * Keeps the Subscriptions' unfinished plan and its approval while it is unknown whether the plan is still correct.
     */
    Optional<InstallPlan> keep(List<Subscription> members) {
        // A manager that stopped before it wrote the steps has left a plan that may still be the right one.
        ownedBy(members).filter(plan -> plan.status().plan().isEmpty()).forEach(plan -> inUse.add(plan.name()));
        return use(unfinished(members).findFirst());
    }

    /** Finds or creates the plan that installs the proposed releases. Empty if there is nothing to install. */
    Optional<InstallPlan> ensure(InstallPlanProposer.Proposal proposal, OperatorGroup group) {
        List<Subscription> members = proposal.members();
        List<ResolvedRelease> releases = proposal.releases();

        Optional<InstallPlan> existing = use(unfinished(members)
                .filter(plan -> isRunning(plan) || (releases.isEmpty() && hasStarted(plan)) || covers(plan, proposal))
                .findFirst());
        if (existing.isPresent() || releases.isEmpty()) {
            return existing.map(
                    plan -> hasStarted(plan) || releases.isEmpty() ? plan : updateApproval(plan, proposal, group));
        }
        return use(Optional.of(
                draft(evaluate(proposal, releases, group, InstallPlanStalenessCheck.of(members)), releases)));
    }

    /** When a started plan that is retrying may be replaced. */
    static Optional<Instant> retryDeadline(InstallPlan plan) {
        return KubeTimeFormat.parse(plan.status().startTime())
                .filter(started -> !plan.status().message().isEmpty())
                .map(started -> started.plus(RETRY_GRACE));
    }

    /** The newest plan that installs a release. */
    Optional<InstallPlan> installing(String csv) {
        return plans.stream()
                .filter(plan -> plan.spec().clusterServiceVersionNames().contains(csv))
                .filter(plan -> plan.isComplete() || !InstallPlanStepConverter.isHandMade(plan))
                .findFirst();
    }

    boolean exists(String name) {
        return plans.stream().anyMatch(plan -> plan.name().equals(name));
    }

    /**
     * Writes the steps of new plans, which starts them. Call this after the Subscriptions' status lists the releases,
     * so that a new CSV finds its Subscription's config immediately.
     */
    void publish() {

        IndependentWriteRunner.forEach(
                unpublished, plan -> writer.status(olm.plans.get(plan.key()).orElse(plan), plan.status()));
    }

    /** Deletes unfinished plans that are no longer needed, and complete plans other than the newest few. */
    void prune(EventRecorder events) {
        Set<String> referenced = olm.subscriptions.in(namespace).stream()
                .map(subscription -> subscription.text("/status/installPlanRef/name"))
                .collect(toSet());
        for (int age = 0; age < plans.size(); age++) {
            InstallPlan plan = plans.get(age);
            boolean unneeded = plan.isComplete()
                    ? age >= RETAINED_PLANS && !referenced.contains(plan.name())
                    : !InstallPlanStepConverter.isHandMade(plan) && !inUse.contains(plan.name()) && !isRunning(plan);
            if (unneeded) {
                writer.delete(plan);
                if (!plan.isComplete()
                        && InstallPlanStepConverter.releases(plan.status()).isEmpty()) {
                    InstallPlanStalenessCheck.owners(plan, subscriptions)
                            .forEach(
                                    owner -> events.normal(
                                            owner,
                                            "InstallPlanDeleted",
                                            "deleted " + plan.describe()
                                                    + ", which has no steps from jolm; jolm runs only the plans that it creates for a Subscription"));
                }
            }
        }
    }

    /** The patch includes the resource version, because a new review may have replaced the finished one. */
    void removeFinishedReviews() {
        olm.subscriptions.in(namespace).stream()
                .filter(new PreviewMismatchApprovalCheck(plans)::isFinished)
                .forEach(subscription -> {
                    ObjectNode patch = Json.object();
                    patch.putObject("metadata")
                            .put("resourceVersion", subscription.resourceVersion())
                            .putObject("annotations")
                            .putNull(ReviewedPlanFingerprints.ANNOTATION);
                    writer.patch(subscription, patch);
                });
        forgetRemovedReviews();
    }

    /**
     * A manually written review has no generation, so without this an identical later review would count as finished.
     */
    private void forgetRemovedReviews() {
        Set<ReviewedPlanFingerprints> current = olm.subscriptions.in(namespace).stream()
                .flatMap(subscription -> ReviewedPlanFingerprints.of(subscription).stream())
                .collect(toSet());
        for (InstallPlan plan : plans) {
            List<ReviewedPlanFingerprints> evaluated =
                    ReviewedPlanFingerprints.listed(plan, ReviewedPlanFingerprints.CHECKED_AGAINST);
            List<ReviewedPlanFingerprints> kept = evaluated.stream()
                    .filter(review -> review.generation().isPresent() || current.contains(review))
                    .toList();
            if (plan.isComplete() && !kept.equals(evaluated)) {
                ObjectNode patch = Json.object();
                patch.withObject("/metadata/annotations")
                        .put(
                                ReviewedPlanFingerprints.CHECKED_AGAINST,
                                ReviewedPlanFingerprints.join(kept).orElse(null));
                writer.patch(plan, patch);
            }
        }
    }

    private ManualApprovalDecision evaluate(
            InstallPlanProposer.Proposal proposal,
            List<ResolvedRelease> releases,
            OperatorGroup group,
            Optional<String> terms) {
        return ManualApprovalDecision.evaluate(
                proposal,
                releases,
                new NewPermissionsApprovalCheck(rbac, bundles, group),
                new PreviewMismatchApprovalCheck(plans),
                terms);
    }

    private InstallPlan draft(ManualApprovalDecision approval, List<ResolvedRelease> releases) {
        List<Subscription> members = approval.subscriptions();
        InstallPlan withoutSteps = plans.stream()
                .filter(plan -> plan.status().plan().isEmpty()
                        // The plan may already be approved, and the hash in its name is too short to prove that it is
                        // the same.
                        && plan.annotation(InstallPlanFingerprint.ANNOTATION)
                                .equals(approval.review().fingerprint())
                        && plan.name()
                                .equals(InstallPlanBuilder.name(
                                        members, releases, plan.spec().generation())))
                .findFirst()
                .orElseGet(() -> InstallPlan.of(writer.create(
                                InstallPlanBuilder.plan(approval, releases, nextGeneration()),
                                identity(members, releases))
                        .json()));
        var plan = new InstallPlan(
                withoutSteps.json(),
                withoutSteps.spec(),
                InstallPlanBuilder.status(withoutSteps, releases, bundles::read, olm.catalogSources::get));
        plans.remove(withoutSteps);
        plans.add(0, plan);
        unpublished.add(plan);
        return plan;
    }

    /** Each plan has a new name. One that replaces a deleted plan has the same releases and the same predecessor. */
    private String identity(List<Subscription> members, List<ResolvedRelease> releases) {
        return InstallPlanBuilder.name(
                members, releases, plans.isEmpty() ? 0 : plans.get(0).spec().generation());
    }

    private long nextGeneration() {
        return 1
                + Stream.concat(
                                plans.stream().map(plan -> plan.spec().generation()),
                                olm.subscriptions.in(namespace).stream()
                                        .flatMap(subscription -> Stream.ofNullable(
                                                subscription.status().installPlanGeneration())))
                        .reduce(0L, Math::max);
    }

    /** Evaluates approval again only if a pin, hold or review has changed, or a Subscription has joined the plan. */
    private InstallPlan updateApproval(InstallPlan plan, InstallPlanProposer.Proposal proposal, OperatorGroup group) {
        List<Subscription> newcomers = isRunning(plan)
                ? List.of()
                : InstallPlanStalenessCheck.newSubscriptions(plan, subscriptions, proposal.members());
        Optional<String> terms = InstallPlanStalenessCheck.of(
                Stream.concat(InstallPlanStalenessCheck.owners(plan, subscriptions).stream(), newcomers.stream())
                        .toList());
        ManualApprovalDecision approval = newcomers.isEmpty()
                        && InstallPlanStalenessCheck.areCurrent(plan, subscriptions)
                ? new ManualApprovalDecision(
                        proposal.members(),
                        plan.annotation(InstallPlanApprovalHold.ANNOTATION).map(InstallPlanApprovalHold::new),
                        terms,
                        PreviewMismatchApprovalCheck.recorded(plan, proposal.members()))
                : evaluate(proposal, InstallPlanStepConverter.releases(plan.status()), group, terms);
        return approval.patchFor(plan, newcomers)
                .map(patch -> InstallPlan.of(writer.patch(plan, patch).json()))
                .orElse(plan);
    }

    private Stream<InstallPlan> unfinished(List<Subscription> members) {
        return ownedBy(members)
                .filter(plan -> !plan.isComplete()
                        && !InstallPlanStepConverter.releases(plan.status()).isEmpty());
    }

    private Stream<InstallPlan> ownedBy(List<Subscription> members) {
        Set<String> uids = members.stream().map(Resource::uid).collect(toSet());
        return plans.stream().filter(plan -> plan.owners().stream().anyMatch(owner -> uids.contains(owner.uid())));
    }

    private Optional<InstallPlan> use(Optional<InstallPlan> plan) {
        plan.ifPresent(used -> inUse.add(used.name()));
        return plan;
    }

    /** Whether the releases that the plan has yet to install are exactly the proposed ones. */
    private boolean covers(InstallPlan plan, InstallPlanProposer.Proposal proposal) {
        List<ResolvedRelease> wanted = proposal.releases();
        Set<String> installed =
                olm.originals(namespace).stream().map(Resource::name).collect(Collectors.toCollection(HashSet::new));
        // The CSV that a rollback returns to can still exist.
        wanted.forEach(release -> installed.remove(release.name()));
        Function<ResolvedRelease, List<Object>> identity = release -> List.of(
                release.bundle(), release.channel(), release.replaces(), release.properties(), release.rollback());
        return InstallPlanStepConverter.releases(plan.status()).stream()
                .filter(release -> !installed.contains(release.name()))
                .map(identity)
                .collect(toSet())
                .equals(wanted.stream().map(identity).collect(toSet()));
    }

    /**
     * A running plan soon completes or reports a problem, so it is not deleted in the middle of its writes. One that
     * retries a transient error after creating its CSVs still runs for a while, although those CSVs may already be upgradable.
     */
    private boolean isRunning(InstallPlan plan) {
        return InstallPlanStalenessCheck.areCurrent(plan, subscriptions)
                && plan.isIn(InstallPlanPhase.Installing)
                && (plan.status().message().isEmpty() || isFinishing(plan))
                && !InstallPlanStepConverter.releases(plan.status()).isEmpty();
    }

    private boolean isFinishing(InstallPlan plan) {
        return retryDeadline(plan).filter(now::isBefore).isPresent()
                && plan.spec().clusterServiceVersionNames().stream()
                        .allMatch(name -> olm.csvs.get(namespace, name).isPresent());
    }

    /**
     * A started plan is completed unless another replaces it, because the old release may not work with what it has
     * written.
     */
    private static boolean hasStarted(InstallPlan plan) {
        return !plan.status().startTime().isEmpty();
    }
}
