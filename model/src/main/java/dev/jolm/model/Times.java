package dev.jolm.model;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Timestamps and durations as the Kubernetes API spells them. */
public final class Times {
    private static final Pattern PART =
            Pattern.compile("\\G([0-9]{1,9}(?:\\.[0-9]{0,9})?|\\.[0-9]{1,9})(ns|us|µs|ms|s|m|h)");

    private Times() {}

    /** RFC 3339, to the second. */
    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Reads a timestamp that an API server has accepted; empty text gives nothing. */
    public static Optional<Instant> parse(String text) {
        try {
            return Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException absent) {
            return Optional.empty();
        }
    }

    /** Reads a duration such as {@code 1h30m}. */
    public static Duration duration(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Duration total = Duration.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            total = total.plusNanos(Math.round(Double.parseDouble(part.group(1))
                    * unit(part.group(2)).getDuration().toNanos()));
        }
        if (end == 0 || end < text.length()) {
            throw new InputException("\"" + text + "\" is not a duration; write it as in 45s, 10m or 1h30m");
        }
        return total;
    }

    private static ChronoUnit unit(String symbol) {
        return switch (symbol) {
            case "h" -> ChronoUnit.HOURS;
            case "m" -> ChronoUnit.MINUTES;
            case "s" -> ChronoUnit.SECONDS;
            case "ms" -> ChronoUnit.MILLIS;
            case "ns" -> ChronoUnit.NANOS;
            default -> ChronoUnit.MICROS;
        };
    }
}
