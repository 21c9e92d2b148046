package dev.jolm.manager.subscription;

import dev.jolm.model.upgrade.ReviewedFingerprints;
import dev.jolm.planner.plan.PlanFingerprint;
import java.util.Map;
import java.util.Optional;

/**
 * How a plan's content stands with the reviews of its Subscriptions.
 *
 * @param fingerprint none for a plan that an earlier jolm or upstream made, until it is judged again
 * @param judgedAgainst the value of {@link ReviewedFingerprints#JUDGED}
 * @param differsFrom the value of {@link ReviewedFingerprints#DIFFERS}
 * @param held whether it waits for approval for that reason
 */
record PlanContent(
        Optional<String> fingerprint, Optional<String> judgedAgainst, Optional<String> differsFrom, boolean held) {
    static final PlanContent UNJUDGED = new PlanContent(Optional.empty(), Optional.empty(), Optional.empty(), false);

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
