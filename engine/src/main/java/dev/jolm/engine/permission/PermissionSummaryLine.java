package dev.jolm.engine.permission;

import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;

/**
 * One line in a list of permissions. The text comes from a bundle, and {@link #toString} makes it safe to print.
 *
 * @param holder {@link #OPERATOR}, or another subject such as {@code Group system:authenticated}
 * @param namespaces where it applies; empty for cluster-wide
 * @param resources each as {@code deployments.apps}, {@code pods/exec} or, for a non-resource URL, {@code /metrics}
 * @param names the resource names that it is limited to; empty for all
 * @param danger why it needs careful review; empty if it does not
 */
public record PermissionSummaryLine(
        String holder,
        List<String> namespaces,
        List<String> verbs,
        List<String> resources,
        List<String> names,
        String danger) {
    /** The holder that represents all ServiceAccounts in the operator's namespace. */
    public static final String OPERATOR = "the operator";

    private static final int MAX_LISTED = 8;

    public boolean isDangerous() {
        return !danger.isEmpty();
    }

    /** For example {@code get, list on secrets in namespace team-a}. Omits the danger. */
    public String describe() {
        String where = namespaces.isEmpty()
                ? " cluster-wide"
                : (namespaces.size() == 1 ? " in namespace " : " in namespaces ")
                        + UntrustedTextFormatter.list(namespaces, MAX_LISTED);
        return UntrustedTextFormatter.oneLine((verbs.contains("*") ? "every verb" : String.join(", ", verbs))
                + " on " + String.join(", ", resources)
                + (names.isEmpty() ? "" : " named " + UntrustedTextFormatter.list(names, MAX_LISTED))
                + where
                + (holder.equals(OPERATOR) ? "" : " for " + holder));
    }

    @Override
    public String toString() {
        return describe() + (isDangerous() ? " (dangerous: " + danger + ")" : "");
    }
}
