package dev.jolm.engine.diagnosis;

import dev.jolm.api.DisplayText;
import dev.jolm.api.v0.PodFailureReason;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pods that the API server does not admit. */
final class PodAdmissionFailures {
    private static final int MOST_QUOTED = 900;
    private static final Pattern POD_NAME = Pattern.compile("(?:pods|Pod) \"[^\"]*\" is (?:forbidden|invalid): ");
    private static final Pattern OVER_QUOTA =
            Pattern.compile("exceeded quota: ([^,]+), requested: (\\S+), used: \\S+, limited: (\\S+)");
    private static final Pattern UNDER_QUOTA = Pattern.compile("failed quota: ([^:]+): must specify (.+)");
    private static final Pattern POD_SECURITY = Pattern.compile("violates PodSecurity \"([^\"]+)\": (.+)");

    private PodAdmissionFailures() {}

    /** Each try has a new pod name, and a quota's usage moves, so both are left out. */
    static PodFailure cause(String namespace, String message) {
        String said = DisplayText.shorten(
                DisplayText.oneLine(POD_NAME.matcher(message).replaceAll("")), MOST_QUOTED);
        return recognise(namespace, said).quoting(List.of(message));
    }

    private static PodFailure recognise(String namespace, String said) {
        Matcher over = OVER_QUOTA.matcher(said);
        if (over.find()) {
            return new PodFailure(
                    PodFailureReason.QuotaExceeded,
                    "the pod needs " + over.group(2) + ", which does not fit into what is left of ResourceQuota "
                            + over.group(1) + " (" + over.group(3) + ")",
                    "raise that quota, free some of it, or ask for less in the Subscription's spec.config.resources");
        }
        Matcher under = UNDER_QUOTA.matcher(said);
        if (under.find()) {
            return new PodFailure(
                    PodFailureReason.QuotaExceeded,
                    "ResourceQuota " + under.group(1) + " admits only pods that specify " + under.group(2),
                    "set that in the Subscription's spec.config.resources, or give the namespace a LimitRange with defaults");
        }
        Matcher security = POD_SECURITY.matcher(said);
        if (security.find()) {
            return new PodFailure(
                    PodFailureReason.PodSecurityViolation,
                    "namespace " + namespace + " enforces the Pod Security level " + security.group(1)
                            + ", which the pod violates: " + security.group(2),
                    "use a release whose pods meet that level, or lower the namespace's label pod-security.kubernetes.io/enforce");
        }
        return new PodFailure(
                PodFailureReason.PodRefused,
                "the API server refuses the pod: " + said,
                "change what refuses it, or adapt the pod in the Subscription's spec.config");
    }
}
