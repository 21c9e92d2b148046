package dev.jolm.engine.permission;

import dev.jolm.api.DisplayText;
import java.util.List;

/**
 * One line of a list of permissions. Its text comes from a bundle; {@link #toString} makes it printable.
 *
 * @param holder {@link #OPERATOR}, or others in words: {@code Group system:authenticated}
 * @param namespaces where it holds; none for the whole cluster
 * @param resources each as {@code deployments.apps}, {@code pods/exec} or, for a non-resource URL, {@code /metrics}
 * @param names the objects that it is limited to; none for all
 * @param danger why it deserves a second look; empty if it does not
 */
public record Permission(
        String holder,
        List<String> namespaces,
        List<String> verbs,
        List<String> resources,
        List<String> names,
        String danger) {
    /** The holder that stands for the service accounts of the operator's namespace. */
    public static final String OPERATOR = "the operator";

    private static final int MOST_NAMED = 8;

    public boolean isDangerous() {
        return !danger.isEmpty();
    }

    /** As in {@code get, list on secrets in namespace team-a}, without the danger. */
    public String describe() {
        String where = namespaces.isEmpty()
                ? " cluster-wide"
                : (namespaces.size() == 1 ? " in namespace " : " in namespaces ")
                        + DisplayText.list(namespaces, MOST_NAMED);
        return DisplayText.oneLine((verbs.contains("*") ? "every verb" : String.join(", ", verbs))
                + " on " + String.join(", ", resources)
                + (names.isEmpty() ? "" : " named " + DisplayText.list(names, MOST_NAMED))
                + where
                + (holder.equals(OPERATOR) ? "" : " for " + holder));
    }

    @Override
    public String toString() {
        return describe() + (isDangerous() ? " (dangerous: " + danger + ")" : "");
    }
}
