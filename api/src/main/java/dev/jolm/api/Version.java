package dev.jolm.api;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A semantic version. Its order is SemVer precedence, which ignores build metadata; {@code equals} does not. */
public record Version(long major, long minor, long patch, List<String> pre, List<String> build)
        implements Comparable<Version> {
    public static final Version ZERO = new Version(0, 0, 0, List.of(), List.of());

    private static final String IDENTIFIERS = "([0-9A-Za-z.-]+)";
    private static final Pattern STRICT = Pattern.compile(
            "(0|[1-9][0-9]*)\\.(0|[1-9][0-9]*)\\.(0|[1-9][0-9]*)(?:-" + IDENTIFIERS + ")?(?:\\+" + IDENTIFIERS + ")?");
    private static final Pattern LOOSE = Pattern.compile("v?0*([0-9]+)(?:\\.0*([0-9]+)(?:\\.0*([0-9]+)([-+].*)?)?)?");
    private static final int MAX_LENGTH = 256;

    /** Parses SemVer 2.0.0 exactly. */
    public static Version parse(String text) {
        return strict(text)
                .orElseThrow(() -> new InputException(
                        "\"" + text + "\" is not a semantic version", "use three numbers, such as 1.2.3"));
    }

    /** Also accepts surrounding space, a leading {@code v}, leading zeros, and the short forms {@code 1} and {@code 1.2}. */
    public static Version parseTolerant(String text) {
        return tolerant(text)
                .orElseThrow(() -> new InputException(
                        "\"" + text + "\" is not a version", "use a value such as 1.2.3, 1.2 or v1.2.3"));
    }

    public static Optional<Version> strict(String text) {
        Matcher parts = STRICT.matcher(text);
        if (text.length() > MAX_LENGTH || !parts.matches()) {
            return Optional.empty();
        }
        List<String> pre = identifiers(parts.group(4));
        List<String> build = identifiers(parts.group(5));
        if (pre.contains("") || build.contains("") || pre.stream().anyMatch(Version::hasLeadingZero)) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Version(
                    Long.parseUnsignedLong(parts.group(1)),
                    Long.parseUnsignedLong(parts.group(2)),
                    Long.parseUnsignedLong(parts.group(3)),
                    pre,
                    build));
        } catch (NumberFormatException tooLarge) {
            return Optional.empty();
        }
    }

    public static Optional<Version> tolerant(String text) {
        Matcher parts = LOOSE.matcher(text.strip());
        if (text.length() > MAX_LENGTH || !parts.matches()) {
            return Optional.empty();
        }
        return strict(parts.group(1) + "." + Objects.toString(parts.group(2), "0") + "."
                + Objects.toString(parts.group(3), "0") + Objects.toString(parts.group(4), ""));
    }

    /** Major, minor and patch only. Kubernetes versions such as {@code v1.30.2-gke.100} are compared this way. */
    public Version core() {
        return new Version(major, minor, patch, List.of(), List.of());
    }

    @Override
    public int compareTo(Version other) {
        int order = Arrays.compareUnsigned(
                new long[] {major, minor, patch}, new long[] {other.major, other.minor, other.patch});
        if (order != 0) {
            return order;
        }
        if (pre.isEmpty() || other.pre.isEmpty()) {
            return Boolean.compare(pre.isEmpty(), other.pre.isEmpty());
        }
        return compareIdentifiers(pre, other.pre);
    }

    /** Orders dot-separated identifiers as SemVer orders pre-releases; an empty list is lowest. */
    public static int compareIdentifiers(List<String> left, List<String> right) {
        return Arrays.compare(left.toArray(String[]::new), right.toArray(String[]::new), Version::compareIdentifier);
    }

    private static int compareIdentifier(String left, String right) {
        if (isNumber(left) && isNumber(right)) {
            return new BigInteger(left).compareTo(new BigInteger(right));
        }
        return isNumber(left) == isNumber(right)
                ? left.compareTo(right)
                : Boolean.compare(isNumber(right), isNumber(left));
    }

    private static List<String> identifiers(@Nullable String text) {
        return text == null ? List.of() : List.of(text.split("\\.", -1));
    }

    private static boolean isNumber(String identifier) {
        return !identifier.isEmpty() && identifier.chars().allMatch(c -> c >= '0' && c <= '9');
    }

    private static boolean hasLeadingZero(String identifier) {
        return identifier.length() > 1 && identifier.startsWith("0") && isNumber(identifier);
    }

    @Override
    public String toString() {
        return Long.toUnsignedString(major) + "." + Long.toUnsignedString(minor) + "." + Long.toUnsignedString(patch)
                + (pre.isEmpty() ? "" : "-" + String.join(".", pre))
                + (build.isEmpty() ? "" : "+" + String.join(".", build));
    }
}
