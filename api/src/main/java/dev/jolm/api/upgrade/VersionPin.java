package dev.jolm.api.upgrade;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The versions that a Subscription may run: {@code 1.2.3}, {@code 1.2} or {@code 1.2.x}, {@code ~1.2.3}, {@code
 * ^1.2.3}, {@code >=1.2 <2}, and alternatives joined by {@code ||}. It has none of the quirks that {@code VersionRange}
 * keeps for published catalogs, and {@code <2.0.0} excludes the pre-releases of 2.0.0.
 */
public final class VersionPin {
    static final int MAX_LENGTH = 256;
    private static final Pattern SPACED_OPERATOR = Pattern.compile("([<>=~^]) +");
    private static final Pattern TERM = Pattern.compile("(>=|<=|!=|==|[<>=~^]|)v?(.+)");
    private static final Pattern PARTIAL = Pattern.compile("([0-9]{1,18})(?:\\.([0-9]{1,18})|\\.[xX*])?(?:\\.[xX*])?");

    private final String text;
    private final Predicate<Version> test;

    private VersionPin(String text) {
        this.text = text;
        if (text.length() > MAX_LENGTH) {
            throw invalid("it is longer than " + MAX_LENGTH + " characters");
        }
        this.test = Stream.of(SPACED_OPERATOR.matcher(text).replaceAll("$1").split("\\|\\|", -1))
                .map(this::alternative)
                .reduce(version -> false, Predicate::or);
    }

    /** @throws InputException if the pin is malformed */
    public static VersionPin parse(String text) {
        return new VersionPin(text.strip());
    }

    /**
     * Empty if the annotation is absent or blank.
     *
     * @throws InputException if the pin is malformed
     */
    public static Optional<VersionPin> of(Subscription subscription) {
        return textOf(subscription).map(VersionPin::parse);
    }

    /** Whether a release is outside the Subscription's pin. A malformed pin excludes every release. */
    public static boolean excludes(Subscription subscription, ClusterServiceVersion csv) {
        return excludes(subscription, csv.version());
    }

    public static boolean excludes(Subscription subscription, Version version) {
        return excludes(subscription, Optional.of(version));
    }

    private static boolean excludes(Subscription subscription, Optional<Version> release) {
        try {
            return of(subscription)
                    .flatMap(pin -> release.filter(version -> !pin.contains(version)))
                    .isPresent();
        } catch (InputException malformed) {
            return true;
        }
    }

    /** The raw value of the pin, which may be malformed. */
    public static Optional<String> textOf(Subscription subscription) {
        return Optional.of(UpgradeAnnotations.value(subscription, UpgradeAnnotations.VERSION))
                .filter(text -> !text.isEmpty());
    }

    /** Formats a pin for messages: {@code jolm.dev/version "1.2.x"}. */
    public static String named(String text) {
        return UpgradeAnnotations.VERSION + " \""
                + UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(text), MAX_LENGTH) + "\"";
    }

    public boolean contains(Version version) {
        return test.test(version);
    }

    public String describe() {
        return named(text);
    }

    private Predicate<Version> alternative(String terms) {
        return Stream.of(terms.split("[\\s,]+", -1))
                .filter(term -> !term.isEmpty())
                .map(this::term)
                .reduce(Predicate::and)
                .orElseThrow(() -> invalid("a version is missing"));
    }

    private Predicate<Version> term(String token) {
        if (token.equals("*")) {
            return version -> true;
        }
        Matcher term = TERM.matcher(token);
        if (!term.matches()) {
            throw noVersion(token);
        }
        Bound bound = bound(term.group(2)).orElseThrow(() -> noVersion(token));
        return switch (term.group(1)) {
            case ">" -> version -> bound.place(version) > 0;
            case ">=" -> version -> bound.place(version) >= 0;
            case "<" -> bound::isAbove;
            case "<=" -> version -> bound.place(version) <= 0;
            case "!=" -> version -> !bound.matches(version);
            case "~" -> bound.upwardsWithin(2);
            case "^" -> bound.upwardsWithin(bound.version.major() > 0 ? 1 : bound.version.minor() > 0 ? 2 : 3);
            default -> bound::matches;
        };
    }

    private static Optional<Bound> bound(String text) {
        Matcher partial = PARTIAL.matcher(text);
        if (!partial.matches()) {
            return Version.tolerant(text).map(version -> new Bound(version, Bound.WHOLE));
        }
        String minor = partial.group(2);
        return Version.tolerant(partial.group(1) + "." + Objects.toString(minor, "0"))
                .map(version -> new Bound(version, minor == null ? 1 : 2));
    }

    /** A version of which only the first {@code parts} count: major, minor, patch, pre-release. */
    private record Bound(Version version, int parts) {
        static final int WHOLE = 4;

        int place(Version other) {
            return parts == WHOLE ? other.compareTo(version) : cut(other).compareTo(cut(version));
        }

        boolean matches(Version other) {
            return place(other) == 0
                    && (version.build().isEmpty() || version.build().equals(other.build()));
        }

        boolean isAbove(Version other) {
            return place(version.pre().isEmpty() ? other.core() : other) < 0;
        }

        Predicate<Version> upwardsWithin(int fixed) {
            var series = new Bound(version, Math.min(parts, fixed));
            return other -> place(other) >= 0 && series.place(other) == 0;
        }

        private Version cut(Version whole) {
            return new Version(
                    whole.major(), parts > 1 ? whole.minor() : 0, parts > 2 ? whole.patch() : 0, List.of(), List.of());
        }
    }

    private InputException noVersion(String token) {
        return invalid("\"" + UntrustedTextFormatter.oneLine(token) + "\" is not a version");
    }

    private InputException invalid(String problem) {
        return new InputException(
                describe() + " is neither a version nor a range: " + problem,
                "use a value such as 1.2.3, 1.2.x or \">=1.2.0 <2.0.0\"");
    }

    @Override
    public String toString() {
        return text;
    }
}
