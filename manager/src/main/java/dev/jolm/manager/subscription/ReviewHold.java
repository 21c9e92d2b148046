package dev.jolm.manager.subscription;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.planner.plan.PlanFingerprint;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.plan.Terms;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Holds a plan whose content is not what was confirmed for its Subscriptions.
 *
 * @param plans those of the namespace
 */
record ReviewHold(List<InstallPlan> plans) {
    PlanContent judge(String fingerprint, List<Release> releases, List<Subscription> members) {
        List<ReviewedFingerprints> reviews = members.stream()
                .filter(member -> !isFinished(member))
                .flatMap(member -> ReviewedFingerprints.of(member).stream())
                .toList();
        List<ReviewedFingerprints> unmet =
                reviews.stream().filter(review -> !review.lists(fingerprint)).toList();
        return content(
                Optional.of(fingerprint),
                ReviewedFingerprints.join(reviews),
                ReviewedFingerprints.join(unmet),
                releases,
                members);
    }

    /** What was found when the plan was last judged. */
    static PlanContent recorded(InstallPlan plan, List<Subscription> members) {
        return content(
                plan.annotation(PlanFingerprint.ANNOTATION),
                plan.annotation(ReviewedFingerprints.JUDGED),
                plan.annotation(ReviewedFingerprints.DIFFERS),
                Steps.releases(plan.status()),
                members);
    }

    /**
     * Whether a Subscription has a review whose last plan has run, in whose place another plan was let run, or one of
     * whose releases was rolled back. Plans from before the review do not count.
     */
    boolean isFinished(Subscription subscription) {
        return ReviewedFingerprints.of(subscription)
                .filter(review -> {
                    List<InstallPlan> complete = plans.stream()
                            .filter(plan -> plan.isComplete()
                                    && !Terms.owners(plan, List.of(subscription))
                                            .isEmpty())
                            .toList();
                    return hasEnded(review, complete) || wasOvertaken(review, complete);
                })
                .isPresent();
    }

    private static boolean hasEnded(ReviewedFingerprints review, List<InstallPlan> complete) {
        List<InstallPlan> judged = complete.stream()
                .filter(plan -> ReviewedFingerprints.listed(plan, ReviewedFingerprints.JUDGED)
                        .contains(review))
                .toList();
        Set<String> installed = judged.stream()
                .flatMap(plan -> plan.spec().clusterServiceVersionNames().stream())
                .collect(toSet());
        return judged.stream()
                .anyMatch(plan -> isLast(plan, review)
                        || ReviewedFingerprints.listed(plan, ReviewedFingerprints.DIFFERS)
                                .contains(review)
                        || Steps.releases(plan.status()).stream()
                                .anyMatch(release -> release.rollback() && installed.contains(release.replaces())));
    }

    /** Under Automatic approval, the last plan may have started between the preview and its confirmation. */
    private static boolean wasOvertaken(ReviewedFingerprints review, List<InstallPlan> complete) {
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

    private static PlanContent content(
            Optional<String> fingerprint,
            Optional<String> judgedAgainst,
            Optional<String> differsFrom,
            List<Release> releases,
            List<Subscription> members) {
        return new PlanContent(
                fingerprint,
                judgedAgainst,
                differsFrom,
                differsFrom.isPresent() && !releases.stream().allMatch(release -> undoesFailure(release, members)));
    }

    /** {@code jolm.dev/on-failure} returns to what ran before, and must not wait for a person. */
    private static boolean undoesFailure(Release release, List<Subscription> members) {
        return release.rollback()
                && members.stream()
                        .flatMap(member -> ReleaseHistory.abandoned(member).stream())
                        .anyMatch(failed -> failed.name().equals(release.replaces()));
    }
}
