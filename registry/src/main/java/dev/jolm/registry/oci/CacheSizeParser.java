package dev.jolm.registry.oci;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the value of {@code --cache-size}: a number of bytes, with Kubernetes quantity suffixes. */
public final class CacheSizeParser {
    private static final Pattern FORM = Pattern.compile("(?i)([0-9]{1,15}(?:\\.[0-9]+)?) ?(?:([kmgt])(i?))?b?");

    private CacheSizeParser() {}

    /** Empty if the text is malformed. */
    public static OptionalLong bytes(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return OptionalLong.empty();
        }
        int power = parts.group(2) == null ? 0 : "kmgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT)) + 1;
        int base = "i".equalsIgnoreCase(parts.group(3)) ? 1024 : 1000;
        return OptionalLong.of((long) (Double.parseDouble(parts.group(1)) * Math.pow(base, power)));
    }
}
