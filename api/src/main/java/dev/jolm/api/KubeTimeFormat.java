package dev.jolm.api;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Timestamps and durations in the formats of the Kubernetes API. */
public final class KubeTimeFormat {
    private static final Pattern PART =
            Pattern.compile("\\G([0-9]{1,9}(?:\\.[0-9]{0,9})?|\\.[0-9]{1,9})(ns|us|µs|ms|s|m|h)");

    private KubeTimeFormat() {}

    /** RFC 3339, to the second. */
    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Parses a timestamp that an API server has validated; empty for an empty string. */
    public static Optional<Instant> parse(String text) {
        try {
            return Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException absent) {
            return Optional.empty();
        }
    }

    /** The time since a timestamp, formatted like kubectl's AGE column: {@code 45s}, {@code 3h20m}, {@code 12d}. */
    public static String age(String timestamp, Instant now) {
        return parse(timestamp)
                .map(then -> age(Math.max(0, Duration.between(then, now).toSeconds())))
                .orElse("<unknown>");
    }

    private static String age(long seconds) {
        long minutes = seconds / 60;
        long hours = minutes / 60;
        long days = hours / 24;
        if (minutes < 2) {
            return seconds + "s";
        }
        if (hours < 3) {
            return minutes + "m" + rest(minutes < 10, seconds % 60, "s");
        }
        if (days < 2) {
            return hours + "h" + rest(hours < 8, minutes % 60, "m");
        }
        long years = days / 365;
        return years < 2
                ? days + "d" + rest(days < 8, hours % 24, "h")
                : years + "y" + rest(years < 8, days % 365, "d");
    }

    private static String rest(boolean matters, long amount, String unit) {
        return matters && amount > 0 ? amount + unit : "";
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
            throw new InputException("\"" + text + "\" is not a duration", "use a value such as 45s, 10m or 1h30m");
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
