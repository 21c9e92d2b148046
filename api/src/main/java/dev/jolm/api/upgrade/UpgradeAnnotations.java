package dev.jolm.api.upgrade;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The annotations with which users control a Subscription's upgrades. The manager never writes them. */
public final class UpgradeAnnotations {
    /** A version or a range; see {@link VersionPin}. */
    public static final String VERSION = Labels.JOLM_PREFIX + "version";

    public static final String HOLD_NEW_PERMISSIONS = Labels.JOLM_PREFIX + "hold-new-permissions";
    public static final String ON_FAILURE = Labels.JOLM_PREFIX + "on-failure";
    public static final String DEADLINE = Labels.JOLM_PREFIX + "upgrade-deadline";
    /** Setting any new value retries abandoned releases. */
    public static final String RETRY = Labels.JOLM_PREFIX + "retry";

    /** With the value "false", objects are not rewritten in a CRD's new storage version. */
    public static final String MIGRATE_STORAGE = Labels.JOLM_PREFIX + "migrate-storage";

    /** With the value "fail", a bundle is rejected if the cluster does not serve the APIs of its add-ons. */
    public static final String MISSING_APIS = Labels.JOLM_PREFIX + "missing-apis";

    /** A YAML list of patches for the operator's Deployments, as in a Kustomization. */
    public static final String PATCHES = Labels.JOLM_PREFIX + "patches";

    /** Rules of the form {@code PREFIX=REPLACEMENT} for the operator's images. */
    public static final String IMAGE_REWRITES = Labels.JOLM_PREFIX + "image-rewrites";

    /**
     * Every annotation with jolm's prefix that a Subscription may have. Any other {@linkplain AnnotationTypoDetector blocks
     * it}.
     */
    public static final List<String> KEYS = List.of(
            VERSION,
            HOLD_NEW_PERMISSIONS,
            ON_FAILURE,
            DEADLINE,
            RETRY,
            ApprovalAnnotation.KEY,
            AddedUpgradeEdge.ANNOTATION,
            MIGRATE_STORAGE,
            MISSING_APIS,
            PATCHES,
            IMAGE_REWRITES,
            RemovedApi.CONVERT,
            Labels.ON_DELETE,
            ReviewedPlanFingerprints.ANNOTATION);

    /** The value of {@link #ON_FAILURE} that enables automatic rollback. */
    public static final String ROLLBACK = "rollback";

    public static final Duration DEFAULT_DEADLINE = Duration.ofMinutes(10);

    private static final String STAY = "stay";

    private UpgradeAnnotations() {}

    /** An invalid value counts as true, which is the safe choice. */
    public static boolean holdsNewPermissions(Subscription subscription) {
        return !List.of("", "false").contains(value(subscription, HOLD_NEW_PERMISSIONS));
    }

    /** How long an upgrade may take before it is rolled back; empty if automatic rollback is off. */
    public static Optional<Duration> deadline(Subscription subscription) {
        return value(subscription, ON_FAILURE).equals(ROLLBACK)
                ? Optional.of(configuredDeadline(subscription).orElse(DEFAULT_DEADLINE))
                : Optional.empty();
    }

    public static String retry(Subscription subscription) {
        return UntrustedTextFormatter.shorten(value(subscription, RETRY), 100);
    }

    /** A message for each of these annotations that has an invalid value. The pin is checked separately. */
    public static List<String> invalidValues(Subscription subscription) {
        List<String> mistakes = new ArrayList<>();
        if (!List.of("", "true", "false").contains(value(subscription, HOLD_NEW_PERMISSIONS))) {
            mistakes.add(quoted(subscription, HOLD_NEW_PERMISSIONS) + " is treated as true; use true or false");
        }
        if (!List.of("", ROLLBACK, STAY).contains(value(subscription, ON_FAILURE))) {
            mistakes.add(quoted(subscription, ON_FAILURE) + " has no effect; use " + ROLLBACK + " or " + STAY);
        }
        if (!value(subscription, DEADLINE).isEmpty()
                && configuredDeadline(subscription).isEmpty()) {
            mistakes.add(quoted(subscription, DEADLINE) + " is treated as " + DEFAULT_DEADLINE.toMinutes()
                    + "m; use a positive duration, such as 90s, 15m or 1h");
        }
        if (!List.of("", "true", "false").contains(value(subscription, MIGRATE_STORAGE))) {
            mistakes.add(quoted(subscription, MIGRATE_STORAGE) + " is treated as false; use true or false");
        }
        if (!List.of("", "fail").contains(subscription.annotation(MISSING_APIS).orElse(""))) {
            mistakes.add(quoted(subscription, MISSING_APIS) + " has no effect; use fail, or remove it");
        }
        if (ApprovalAnnotation.isMalformed(subscription)) {
            mistakes.add(quoted(subscription, ApprovalAnnotation.KEY)
                    + " is not a list of fingerprints; copy the whole fingerprint from the preview");
        }
        if (!value(subscription, AddedUpgradeEdge.ANNOTATION).isEmpty()
                && AddedUpgradeEdge.of(subscription).isEmpty()) {
            mistakes.add(quoted(subscription, AddedUpgradeEdge.ANNOTATION)
                    + " has no effect; use a version and a higher one, such as \"1.0.0 -> 3.0.0\"");
        }
        return mistakes;
    }

    private static Optional<Duration> configuredDeadline(Subscription subscription) {
        try {
            return Optional.of(KubeTimeFormat.duration(value(subscription, DEADLINE)))
                    .filter(time -> !time.isZero());
        } catch (InputException malformed) {
            return Optional.empty();
        }
    }

    private static String quoted(Subscription subscription, String key) {
        return key + " \""
                + UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(value(subscription, key)), 60) + "\"";
    }

    static String value(Subscription subscription, String key) {
        return subscription.annotation(key).orElse("").strip();
    }
}
