package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The content that a user reviewed and confirmed for a Subscription. Until it is installed, an InstallPlan with
 * different content waits for approval, even with Automatic approval.
 *
 * @param fingerprints one for each InstallPlan, in order
 * @param generation the generation of the Subscription's InstallPlan at the time of the preview, written after an
 *     {@code @}. It distinguishes this review from an earlier one of the same content. A hand-written value may omit
 *     it.
 */
public record ReviewedPlanFingerprints(List<String> fingerprints, OptionalLong generation) {
    /** On a Subscription. The manager removes it once it is no longer needed. */
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "reviewed";

    /** On an InstallPlan: the reviews that do not list it, separated by spaces. */
    public static final String DIFFERS = Labels.JOLM_PREFIX + "differs-from-review";

    /** On an InstallPlan: the unfinished reviews that it was last checked against, separated by spaces. */
    public static final String CHECKED_AGAINST = Labels.JOLM_PREFIX + "judged-against";

    private static final Pattern WITH_GENERATION = Pattern.compile("(.*)@([0-9]{1,18})");

    public ReviewedPlanFingerprints(List<String> fingerprints) {
        this(fingerprints, OptionalLong.empty());
    }

    public static Optional<ReviewedPlanFingerprints> of(Subscription subscription) {
        return subscription
                .annotation(ANNOTATION)
                .map(text -> text.replaceAll("\\s", ""))
                .filter(text -> !text.isEmpty())
                .map(ReviewedPlanFingerprints::parse);
    }

    /** The reviews in an InstallPlan's {@link #DIFFERS} or {@link #CHECKED_AGAINST} annotation. */
    public static List<ReviewedPlanFingerprints> listed(InstallPlan plan, String annotation) {
        return plan.annotation(annotation).stream()
                .flatMap(text -> Stream.of(text.split(" ", -1)))
                .map(ReviewedPlanFingerprints::parse)
                .toList();
    }

    /** The value of such an annotation; empty if there are no reviews. */
    public static Optional<String> join(List<ReviewedPlanFingerprints> reviews) {
        return reviews.stream()
                .map(ReviewedPlanFingerprints::toString)
                .sorted()
                .reduce((one, other) -> one + " " + other);
    }

    private static ReviewedPlanFingerprints parse(String text) {
        Matcher stamped = WITH_GENERATION.matcher(text);
        return stamped.matches()
                ? new ReviewedPlanFingerprints(
                        List.of(stamped.group(1).split(",", -1)), OptionalLong.of(Long.parseLong(stamped.group(2))))
                : new ReviewedPlanFingerprints(List.of(text.split(",", -1)));
    }

    /** Adds the generation from the Subscription that the preview read, unless a generation is already set. */
    public ReviewedPlanFingerprints writtenOn(Subscription subscription) {
        long current = Objects.requireNonNullElse(subscription.status().installPlanGeneration(), 0L);
        return new ReviewedPlanFingerprints(fingerprints, OptionalLong.of(generation.orElse(current)));
    }

    /** Why an InstallPlan waits for approval, if the cause is that it differs from a review. */
    public static Optional<String> holdMessage(InstallPlan plan) {
        return plan.annotation(DIFFERS)
                .map(any -> "it differs from the preview that was confirmed (annotation " + ANNOTATION
                        + " of the Subscription); review it with: jolm approve " + plan.name() + " -n "
                        + plan.namespace());
    }

    public boolean lists(String fingerprint) {
        return fingerprints.contains(fingerprint);
    }

    public boolean endsWith(String fingerprint) {
        return fingerprints.get(fingerprints.size() - 1).equals(fingerprint);
    }

    /** The format used in the annotation and the preview. */
    @Override
    public String toString() {
        return String.join(",", fingerprints) + (generation.isPresent() ? "@" + generation.getAsLong() : "");
    }
}
