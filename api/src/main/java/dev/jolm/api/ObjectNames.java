package dev.jolm.api;

import java.util.Locale;
import java.util.regex.Pattern;

/** Turns names from catalogs, which may contain anything, into names of Kubernetes objects. */
public final class ObjectNames {
    private static final Pattern VALID_NAME =
            Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");
    private static final int MAX_NAME_LENGTH = 253;

    private ObjectNames() {}

    /** The name itself if it is valid, and otherwise a sanitised name with a hash. */
    public static String valid(String name) {
        if (name.length() <= MAX_NAME_LENGTH && VALID_NAME.matcher(name).matches()) {
            return name;
        }
        String plain =
                name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceFirst("^-", "");
        return (plain.isEmpty() ? "" : plain.substring(0, Math.min(plain.length(), MAX_NAME_LENGTH - 9)) + "-")
                + Hashes.sha256(name).substring(0, 8);
    }
}
