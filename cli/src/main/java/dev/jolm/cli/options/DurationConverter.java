package dev.jolm.cli.options;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses durations in kubectl's format, such as {@code 90s} and {@code 1h30m}. A bare number is seconds. */
public final class DurationConverter implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        if (text.matches("\\d{1,6}")) {
            return convert(text + "s");
        }
        if (!text.isEmpty() && text.matches("(\\d{1,6}h)?(\\d{1,6}m)?(\\d{1,6}(\\.\\d{1,3})?s)?")) {
            Duration span = Duration.parse("PT" + text);
            if (!span.isZero()) {
                return span;
            }
        }
        throw new TypeConversionException("'" + text + "' is not a valid duration; use the form 90s, 5m or 1h");
    }
}
