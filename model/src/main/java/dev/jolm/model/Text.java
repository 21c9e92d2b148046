package dev.jolm.model;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.regex.Pattern;

/** Makes text that others wrote fit for messages and terminals. */
public final class Text {
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n\\t]]");
    private static final Pattern BREAKS = Pattern.compile("\\s*[\\n\\t]\\s*");

    private Text() {}

    /** Spells out control characters, so that a terminal shows them and does not obey them. */
    public static String printable(String text) {
        return CONTROLS.matcher(text)
                .replaceAll(
                        control -> String.format("\\\\u%04x", control.group().codePointAt(0)));
    }

    /** As {@link #printable}, on one line. */
    public static String oneLine(String text) {
        return printable(BREAKS.matcher(text).replaceAll(" "));
    }

    public static String shorten(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        int end = maxLength - 3;
        return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
    }

    /** The first few items, then how many more there are: {@code a, b, c and 4 more}. */
    public static String list(Collection<?> items, int most) {
        String first = items.stream().limit(most).map(Object::toString).collect(joining(", "));
        return items.size() > most ? first + " and " + (items.size() - most) + " more" : first;
    }
}
