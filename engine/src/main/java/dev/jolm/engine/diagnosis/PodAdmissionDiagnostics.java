package dev.jolm.engine.diagnosis;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.PodFailureReason;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Diagnoses pods that are rejected at admission. */
final class PodAdmissionDiagnostics {
    private static final int MAX_QUOTE_LENGTH = 900;
    private static final Pattern POD_NAME = Pattern.compile("(?:pods|Pod) \"[^\"]*\" is (?:forbidden|invalid): ");
    private static final Pattern OVER_QUOTA =
            Pattern.compile("exceeded quota: ([^,]+), requested: (\\S+), used: \\S+, limited: (\\S+)");
    private static final Pattern UNDER_QUOTA = Pattern.compile("failed quota: ([^:]+): must specify (.+)");
    private static final Pattern POD_SECURITY = Pattern.compile("violates PodSecurity \"([^\"]+)\": (.+)");

    private PodAdmissionDiagnostics() {}

    /** The pod name and the quota usage change between retries, so both are omitted. */
    static PodFailure cause(String namespace, String message) {
        String error = UntrustedTextFormatter.shorten(
                UntrustedTextFormatter.oneLine(POD_NAME.matcher(message).replaceAll("")), MAX_QUOTE_LENGTH);
        return recognise(namespace, error).quoting(List.of(message));
    }

    private static PodFailure recognise(String namespace, String error) {
        Matcher over = OVER_QUOTA.matcher(error);
        if (over.find()) {
            return new PodFailure(
                    PodFailureReason.QuotaExceeded,
                    "the pod needs " + over.group(2) + ", which exceeds what remains of ResourceQuota " + over.group(1)
                            + " (" + over.group(3) + ")",
                    "raise the quota, free up some of it, or request less in the Subscription's spec.config.resources");
        }
        Matcher under = UNDER_QUOTA.matcher(error);
        if (under.find()) {
            return new PodFailure(
                    PodFailureReason.QuotaExceeded,
                    "ResourceQuota " + under.group(1) + " admits only pods that specify " + under.group(2),
                    "set those in the Subscription's spec.config.resources, or add a LimitRange with defaults to the namespace");
        }
        Matcher security = POD_SECURITY.matcher(error);
        if (security.find()) {
            return new PodFailure(
                    PodFailureReason.PodSecurityViolation,
                    "namespace " + namespace + " enforces the Pod Security level " + security.group(1)
                            + ", which the pod violates: " + security.group(2),
                    "use a release whose pods meet that level, or set a lower level in the namespace's pod-security.kubernetes.io/enforce label");
        }
        return new PodFailure(
                PodFailureReason.PodRefused,
                "the API server rejects the pod: " + error,
                "change the policy that rejects it, or adjust the pod in the Subscription's spec.config");
    }
}
