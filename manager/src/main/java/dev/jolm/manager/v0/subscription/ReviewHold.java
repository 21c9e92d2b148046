package dev.jolm.manager.v0.subscription;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReviewedFingerprints;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.ApprovalTerms;
import dev.jolm.engine.plan.PlanFingerprint;
import dev.jolm.engine.plan.PlanSteps;
import dev.jolm.engine.plan.ResolvedRelease;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds an InstallPlan for approval if its content differs from the preview that was confirmed for its Subscriptions.
 */
final class ReviewHold {
    /**
     * The result of comparing a plan with the reviews of its Subscriptions.
     *
     * @param fingerprint empty for a plan from an earlier jolm or upstream OLM, until it is evaluated again
     * @param evaluatedAgainst the value of {@link ReviewedFingerprints#CHECKED_AGAINST}
     * @param differsFrom the value of {@link ReviewedFingerprints#DIFFERS}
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
                    PlanFingerprint.ANNOTATION,
                    fingerprint,
                    ReviewedFingerprints.CHECKED_AGAINST,
                    evaluatedAgainst,
                    ReviewedFingerprints.DIFFERS,
                    differsFrom);
        }
    }

    private final List<InstallPlan> complete;
    private final Set<String> ignored;

    /** @param plans the InstallPlans of the namespace */
    ReviewHold(List<InstallPlan> plans) {
        this(plans.stream().filter(InstallPlan::isComplete).toList(), Set.of());
    }

    private ReviewHold(List<InstallPlan> complete, Set<String> ignored) {
        this.complete = complete;
        this.ignored = ignored;
    }

    /** A copy that ignores this Subscription's review. */
    ReviewHold without(Subscription subscription) {
        return new ReviewHold(complete, Set.of(subscription.name()));
    }

    /** A copy that treats this plan as complete. */
    ReviewHold after(InstallPlan plan) {
        return new ReviewHold(Stream.concat(complete.stream(), Stream.of(plan)).toList(), ignored);
    }

    Verdict evaluate(String fingerprint, List<ResolvedRelease> releases, List<Subscription> members) {
        // No user chooses an automatic rollback, so it neither waits for a review nor finishes one.
        List<ReviewedFingerprints> reviews = isAutomaticRollback(releases, members)
                ? List.of()
                : members.stream()
                        .filter(member -> !ignored.contains(member.name()) && !isFinished(member))
                        .flatMap(member -> ReviewedFingerprints.of(member).stream())
                        .toList();
        List<ReviewedFingerprints> unmet =
                reviews.stream().filter(review -> !review.lists(fingerprint)).toList();
        return new Verdict(
                Optional.of(fingerprint),
                ReviewedFingerprints.join(reviews),
                ReviewedFingerprints.join(unmet),
                !unmet.isEmpty());
    }

    /** The result of the last evaluation, from the plan's annotations. */
    static Verdict recorded(InstallPlan plan, List<Subscription> members) {
        Optional<String> differsFrom = plan.annotation(ReviewedFingerprints.DIFFERS);
        // Earlier versions of jolm marked an automatic rollback too.
        boolean held = differsFrom.isPresent() && !isAutomaticRollback(PlanSteps.releases(plan.status()), members);
        return new Verdict(
                plan.annotation(PlanFingerprint.ANNOTATION),
                plan.annotation(ReviewedFingerprints.CHECKED_AGAINST),
                differsFrom,
                held);
    }

    /**
     * Whether the Subscription's review is finished: its last plan has run, a different plan was approved instead, or
     * one of its releases was rolled back. Plans from before the review do not count.
     */
    boolean isFinished(Subscription subscription) {
        return ReviewedFingerprints.of(subscription)
                .filter(review -> {
                    List<InstallPlan> own = complete.stream()
                            .filter(plan -> !ApprovalTerms.owners(plan, List.of(subscription))
                                    .isEmpty())
                            .toList();
                    return hasEnded(review, own) || ranBeforeConfirmation(review, own);
                })
                .isPresent();
    }

    private static boolean hasEnded(ReviewedFingerprints review, List<InstallPlan> complete) {
        List<InstallPlan> evaluated = complete.stream()
                .filter(plan -> ReviewedFingerprints.listed(plan, ReviewedFingerprints.CHECKED_AGAINST)
                        .contains(review))
                .toList();
        Set<String> installed = evaluated.stream()
                .flatMap(plan -> plan.spec().clusterServiceVersionNames().stream())
                .collect(toSet());
        return evaluated.stream()
                .anyMatch(plan -> isLast(plan, review)
                        || ReviewedFingerprints.listed(plan, ReviewedFingerprints.DIFFERS)
                                .contains(review)
                        || PlanSteps.releases(plan.status()).stream()
                                .anyMatch(release -> release.rollback() && installed.contains(release.replaces())));
    }

    /** With Automatic approval, the last plan can start between the preview and its confirmation. */
    private static boolean ranBeforeConfirmation(ReviewedFingerprints review, List<InstallPlan> complete) {
        return complete.stream()
                .max(comparingLong(plan -> plan.spec().generation()))
                .filter(newest -> isLast(newest, review)
                        && newest.spec().generation() >= review.generation().orElse(Long.MAX_VALUE))
                .isPresent();
    }

    private static boolean isLast(InstallPlan plan, ReviewedFingerprints review) {
        return plan.annotation(PlanFingerprint.ANNOTATION)
                .filter(review::endsWith)
                .isPresent();
    }

    /** Whether all releases are automatic rollbacks, requested by {@code jolm.dev/on-failure}. */
    private static boolean isAutomaticRollback(List<ResolvedRelease> releases, List<Subscription> members) {
        return releases.stream()
                .allMatch(release -> release.rollback()
                        && members.stream()
                                .flatMap(member -> ReleaseHistory.abandoned(member).stream())
                                .anyMatch(failed -> failed.name().equals(release.replaces())));
    }
}
