package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The annotation with which a Subscription approves InstallPlans by their fingerprints, so that a commit can approve. */
public final class ApprovalAnnotation {
    public static final String KEY = Labels.JOLM_PREFIX + "approve";

    private static final Pattern FINGERPRINT = Pattern.compile("[0-9a-f]{40}");

    private ApprovalAnnotation() {}

    public static List<String> fingerprints(Subscription subscription) {
        return Stream.of(UpgradeAnnotations.value(subscription, KEY).split("[\\s,]+", -1))
                .filter(text -> !text.isEmpty())
                .toList();
    }

    static boolean isMalformed(Subscription subscription) {
        return !fingerprints(subscription).stream().allMatch(FINGERPRINT.asMatchPredicate());
    }

    /** Why the annotation leaves an InstallPlan waiting; empty if it is not set, or is about to approve the plan. */
    public static Optional<String> whyNotApproved(Subscription subscription, InstallPlan plan, String fingerprint) {
        List<String> listed = fingerprints(subscription);
        if (listed.isEmpty() || !plan.awaitsApproval()) {
            return Optional.empty();
        }
        if (RemovedCrdFields.listedOn(plan).isPresent()) {
            return Optional.of(KEY + " cannot approve the loss of stored values");
        }
        return listed.contains(fingerprint)
                ? Optional.empty()
                : Optional.of(KEY + " does not list its fingerprint " + fingerprint + "; review it with: jolm approve "
                        + plan.name() + " -n " + plan.namespace() + " --dry-run");
    }
}
