package dev.jolm.console.page;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.client.uninstall.UninstallPlanEntry;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats API names and messages for display. */
public final class DisplayTextFormatter {
    private static final Pattern HUMP = Pattern.compile("(?<=[a-z])[A-Z](?=[a-z])");
    private static final Pattern PLAIN_START = Pattern.compile(
            "(?:you|your|the|there|this|it|its|no|a|an|create|edit|approve|cannot|namespace|catalog|package) ");
    private static final int HUES = 6;

    private DisplayTextFormatter() {}

    /** {@code NeedsApproval} becomes {@code Needs approval}. */
    public static String spaced(String name) {
        return HUMP.matcher(name).replaceAll(hump -> " " + hump.group().toLowerCase(Locale.ROOT));
    }

    /** Many messages start with an object's name, whose case must stay, so only a common word is capitalised. */
    public static String sentence(String phrase) {
        return PLAIN_START.matcher(phrase).lookingAt()
                ? Character.toUpperCase(phrase.charAt(0)) + phrase.substring(1)
                : phrase;
    }

    /** The checkbox that corresponds to a {@code jolm uninstall} flag. */
    public static String checkbox(UninstallPlanEntry.RemovalOption option) {
        return "selecting “"
                + switch (option) {
                    case DELETE_OPERANDS -> "Its instances";
                    case DELETE_CRDS -> "Its CRDs";
                    case PRUNE -> "Its dependencies";
                }
                + "”";
    }

    public static String count(int number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** The placeholder for a missing icon. */
    public static String initial(String name) {
        return name.codePoints()
                .filter(Character::isLetterOrDigit)
                .mapToObj(letter -> Character.toString(Character.toUpperCase(letter)))
                .findFirst()
                .orElse("?");
    }

    public static int hue(String name) {
        return Math.floorMod(name.hashCode(), HUES);
    }

    public static String verbs(List<String> verbs) {
        return verbs.contains("*") ? "every verb" : String.join(", ", verbs);
    }

    public static String targets(List<String> namespaces) {
        return namespaces.contains("*") ? "All namespaces" : UntrustedTextFormatter.list(namespaces, 10);
    }
}
