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

/** Holds a plan whose content is not what was confirmed for its Subscriptions. */
final class ReviewHold {
    /**
     * How a plan's content stands with the reviews of its Subscriptions.
     *
     * @param fingerprint none for a plan that an earlier jolm or upstream made, until it is judged again
     * @param judgedAgainst the value of {@link ReviewedFingerprints#JUDGED}
     * @param differsFrom the value of {@link ReviewedFingerprints#DIFFERS}
     * @param held whether it waits for approval for that reason
     */
    record Verdict(
            Optional<String> fingerprint, Optional<String> judgedAgainst, Optional<String> differsFrom, boolean held) {

        /** An empty value stands for an annotation that the plan must not have. */
        Map<String, Optional<String>> annotations() {
            return Map.of(
                    PlanFingerprint.ANNOTATION,
                    fingerprint,
                    ReviewedFingerprints.JUDGED,
                    judgedAgainst,
                    ReviewedFingerprints.DIFFERS,
                    differsFrom);
        }
    }

    private final List<InstallPlan> complete;
    private final Set<String> ignored;

    /** @param plans those of the namespace */
    ReviewHold(List<InstallPlan> plans) {
        this(plans.stream().filter(InstallPlan::isComplete).toList(), Set.of());
    }

    private ReviewHold(List<InstallPlan> complete, Set<String> ignored) {
        this.complete = complete;
        this.ignored = ignored;
    }

    /** As if this Subscription had no review. */
    ReviewHold without(Subscription subscription) {
        return new ReviewHold(complete, Set.of(subscription.name()));
    }

    /** As if this plan had run too. */
    ReviewHold after(InstallPlan plan) {
        return new ReviewHold(Stream.concat(complete.stream(), Stream.of(plan)).toList(), ignored);
    }

    Verdict judge(String fingerprint, List<ResolvedRelease> releases, List<Subscription> members) {
        // Nobody chooses an automatic rollback, so it neither waits for a review nor ends one.
        List<ReviewedFingerprints> reviews = undoFailure(releases, members)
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

    /** What was found when the plan was last judged. */
    static Verdict recorded(InstallPlan plan, List<Subscription> members) {
        Optional<String> differsFrom = plan.annotation(ReviewedFingerprints.DIFFERS);
        // Earlier versions of jolm marked an automatic rollback too.
        boolean held = differsFrom.isPresent() && !undoFailure(PlanSteps.releases(plan.status()), members);
        return new Verdict(
                plan.annotation(PlanFingerprint.ANNOTATION),
                plan.annotation(ReviewedFingerprints.JUDGED),
                differsFrom,
                held);
    }

    /**
     * Whether a Subscription has a review whose last plan has run, in whose place another plan was let run, or one of
     * whose releases someone rolled back. Plans from before the review do not count.
     */
    boolean isFinished(Subscription subscription) {
        return ReviewedFingerprints.of(subscription)
                .filter(review -> {
                    List<InstallPlan> own = complete.stream()
                            .filter(plan -> !ApprovalTerms.owners(plan, List.of(subscription))
                                    .isEmpty())
                            .toList();
                    return hasEnded(review, own) || wasOvertaken(review, own);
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
                        || PlanSteps.releases(plan.status()).stream()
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

    /** Whether the releases only return to what ran before, as {@code jolm.dev/on-failure} asks. */
    private static boolean undoFailure(List<ResolvedRelease> releases, List<Subscription> members) {
        return releases.stream()
                .allMatch(release -> release.rollback()
                        && members.stream()
                                .flatMap(member -> ReleaseHistory.abandoned(member).stream())
                                .anyMatch(failed -> failed.name().equals(release.replaces())));
    }
}
