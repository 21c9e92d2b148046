package dev.jolm.manager.v0.subscription;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.engine.plan.InstallPlanStalenessCheck;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds an InstallPlan for approval if its content differs from the preview that was confirmed for its Subscriptions.
 */
final class PreviewMismatchApprovalCheck {
    /**
     * The result of comparing a plan with the reviews of its Subscriptions.
     *
     * @param fingerprint empty for a plan from an earlier jolm or upstream OLM, until it is evaluated again
     * @param evaluatedAgainst the value of {@link ReviewedPlanFingerprints#CHECKED_AGAINST}
     * @param differsFrom the value of {@link ReviewedPlanFingerprints#DIFFERS}
     * @param held whether the difference requires approval
     */
    record Verdict(
            Optional<String> fingerprint,
            Optional<String> evaluatedAgainst,
            Optional<String> differsFrom,
            boolean held) {

        /** An empty value means that the plan must not have the annotation. */
        Map<String, Optional<String>> annotations() {
            return Map.of(
                    InstallPlanFingerprint.ANNOTATION,
                    fingerprint,
                    ReviewedPlanFingerprints.CHECKED_AGAINST,
                    evaluatedAgainst,
                    ReviewedPlanFingerprints.DIFFERS,
                    differsFrom);
        }
    }

    private final List<InstallPlan> complete;
    private final Set<String> ignored;

    /** @param plans the InstallPlans of the namespace */
    PreviewMismatchApprovalCheck(List<InstallPlan> plans) {
        this(plans.stream().filter(InstallPlan::isComplete).toList(), Set.of());
    }

    private PreviewMismatchApprovalCheck(List<InstallPlan> complete, Set<String> ignored) {
        this.complete = complete;
        this.ignored = ignored;
    }

    /** A copy that ignores the reviews of these Subscriptions. */
    PreviewMismatchApprovalCheck without(List<Subscription> subscriptions) {
        return new PreviewMismatchApprovalCheck(
                complete, subscriptions.stream().map(Subscription::name).collect(toSet()));
    }

    /** A copy that treats this plan as complete. */
    PreviewMismatchApprovalCheck after(InstallPlan plan) {
        return new PreviewMismatchApprovalCheck(
                Stream.concat(complete.stream(), Stream.of(plan)).toList(), ignored);
    }

    Verdict evaluate(String fingerprint, List<ResolvedRelease> releases, List<Subscription> members) {
        // No user chooses an automatic rollback, so it neither waits for a review nor finishes one.
        List<ReviewedPlanFingerprints> reviews = isAutomaticRollback(releases, members)
                ? List.of()
                : members.stream()
                        .filter(member -> !ignored.contains(member.name()) && !isFinished(member))
                        .flatMap(member -> ReviewedPlanFingerprints.of(member).stream())
                        .toList();
        List<ReviewedPlanFingerprints> unmet =
                reviews.stream().filter(review -> !review.lists(fingerprint)).toList();
        return new Verdict(
                Optional.of(fingerprint),
                ReviewedPlanFingerprints.join(reviews),
                ReviewedPlanFingerprints.join(unmet),
                !unmet.isEmpty());
    }

    /** The result of the last evaluation, from the plan's annotations. */
    static Verdict recorded(InstallPlan plan, List<Subscription> members) {
        Optional<String> differsFrom = plan.annotation(ReviewedPlanFingerprints.DIFFERS);
        // Earlier versions of jolm marked an automatic rollback too.
        boolean held = differsFrom.isPresent()
                && !isAutomaticRollback(InstallPlanStepConverter.releases(plan.status()), members);
        return new Verdict(
                plan.annotation(InstallPlanFingerprint.ANNOTATION),
                plan.annotation(ReviewedPlanFingerprints.CHECKED_AGAINST),
                differsFrom,
                held);
    }

    /**
     * Whether the Subscription's review is finished: its last plan has run, a different plan was approved instead, or
     * one of its releases was rolled back. Plans from before the review do not count.
     */
    boolean isFinished(Subscription subscription) {
        return ReviewedPlanFingerprints.of(subscription)
                .filter(review -> {
                    List<InstallPlan> own = complete.stream()
                            .filter(plan -> !InstallPlanStalenessCheck.owners(plan, List.of(subscription))
                                    .isEmpty())
                            .toList();
                    return hasEnded(review, own) || ranBeforeConfirmation(review, own);
                })
                .isPresent();
    }

    private static boolean hasEnded(ReviewedPlanFingerprints review, List<InstallPlan> complete) {
        List<InstallPlan> evaluated = complete.stream()
                .filter(plan -> ReviewedPlanFingerprints.listed(plan, ReviewedPlanFingerprints.CHECKED_AGAINST)
                        .contains(review))
                .toList();
        Set<String> installed = evaluated.stream()
                .flatMap(plan -> plan.spec().clusterServiceVersionNames().stream())
                .collect(toSet());
        return evaluated.stream()
                .anyMatch(plan -> isLast(plan, review)
                        || ReviewedPlanFingerprints.listed(plan, ReviewedPlanFingerprints.DIFFERS)
                                .contains(review)
                        || InstallPlanStepConverter.releases(plan.status()).stream()
                                .anyMatch(release -> release.rollback() && installed.contains(release.replaces())));
    }

    /** With Automatic approval, the last plan can start between the preview and its confirmation. */
    private static boolean ranBeforeConfirmation(ReviewedPlanFingerprints review, List<InstallPlan> complete) {
        return complete.stream()
                .max(comparingLong(plan -> plan.spec().generation()))
                .filter(newest -> isLast(newest, review)
                        && newest.spec().generation() >= review.generation().orElse(Long.MAX_VALUE))
                .isPresent();
    }

    private static boolean isLast(InstallPlan plan, ReviewedPlanFingerprints review) {
        return plan.annotation(InstallPlanFingerprint.ANNOTATION)
                .filter(review::endsWith)
                .isPresent();
    }

    /** Whether all releases are rollbacks, and {@code jolm.dev/on-failure} requested one of them. */
    private static boolean isAutomaticRollback(List<ResolvedRelease> releases, List<Subscription> members) {
        return releases.stream().allMatch(ResolvedRelease::rollback)
                && members.stream()
                        .flatMap(member -> ReleaseHistory.abandoned(member).stream())
                        .anyMatch(failed -> releases.stream()
                                .anyMatch(release -> failed.name().equals(release.replaces())));
    }
}
