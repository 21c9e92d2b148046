package dev.jolm.model.upgrade;

import dev.jolm.model.Labels;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.Optional;

/**
 * The content that someone confirmed for a Subscription. Until it is installed, an InstallPlan with other content waits
 * for approval, even under Automatic approval.
 *
 * @param fingerprints one for each InstallPlan, in order
 */
public record Review(List<String> fingerprints) {
    /** On a Subscription. The manager removes it once it has served its purpose. */
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "reviewed";

    /** On an InstallPlan: the reviews that do not list it, separated by spaces. */
    public static final String DIFFERS = Labels.JOLM_PREFIX + "differs-from-review";

    public static Optional<Review> of(Subscription subscription) {
        return subscription
                .annotation(ANNOTATION)
                .map(text -> text.replaceAll("\\s", ""))
                .filter(text -> !text.isEmpty())
                .map(text -> new Review(List.of(text.split(",", -1))));
    }

    /** Why a plan waits, if it is for a review. */
    public static Optional<String> holdOf(InstallPlan plan) {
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

    /** As the annotation and the preview spell it. */
    @Override
    public String toString() {
        return String.join(",", fingerprints);
    }
}
