package dev.jolm.manager.subscription;

import static java.util.stream.Collectors.joining;

import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.model.upgrade.Review;
import dev.jolm.planner.plan.Fingerprint;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.plan.Terms;
import java.util.List;
import java.util.Optional;

/**
 * Holds a plan whose content is not what was confirmed for its Subscriptions.
 *
 * @param plans those of the namespace, newest first
 */
record ReviewHold(List<InstallPlan> plans) {
    PlanContent judge(String fingerprint, List<Release> releases, List<Subscription> members) {
        String unmet = members.stream()
                .filter(member -> !isFinished(member))
                .flatMap(member -> Review.of(member).stream())
                .filter(review -> !review.lists(fingerprint))
                .map(Review::toString)
                .sorted()
                .collect(joining(" "));
        return content(Optional.of(fingerprint), Optional.of(unmet).filter(text -> !text.isEmpty()), releases, members);
    }

    /** What was found when the plan was last judged. */
    static PlanContent recorded(InstallPlan plan, List<Subscription> members) {
        return content(
                plan.annotation(Fingerprint.ANNOTATION),
                plan.annotation(Review.DIFFERS),
                Steps.releases(plan.status()),
                members);
    }

    /** Whether a Subscription has a review whose last plan has run, or in whose place another plan was let run. */
    boolean isFinished(Subscription subscription) {
        return Review.of(subscription)
                .flatMap(review -> plans.stream()
                        .filter(plan -> plan.isComplete()
                                && !Terms.owners(plan, List.of(subscription)).isEmpty())
                        .findFirst()
                        .filter(last -> last.annotation(Fingerprint.ANNOTATION)
                                        .filter(review::endsWith)
                                        .isPresent()
                                || List.of(last.annotation(Review.DIFFERS)
                                                .orElse("")
                                                .split(" ", -1))
                                        .contains(review.toString())))
                .isPresent();
    }

    private static PlanContent content(
            Optional<String> fingerprint,
            Optional<String> differsFrom,
            List<Release> releases,
            List<Subscription> members) {
        return new PlanContent(
                fingerprint,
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
