package dev.jolm.cli.terminal;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Formats a log record as one line of text or JSON, with the reconciler, object and trigger from the MDC. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private final LoggingConfigurator.Format format;

    LogLayout(LoggingConfigurator.Format format) {
        this.format = format;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        return (format == LoggingConfigurator.Format.json ? json(event) : text(event)) + "\n";
    }

    private static String text(ILoggingEvent event) {
        var line = new StringBuilder(String.format(
                "%s %-5s %s", TIME.format(event.getInstant()), event.getLevel(), event.getFormattedMessage()));
        context(event).forEach((key, value) -> line.append(" " + key + "=" + quoted(value)));
        return UntrustedTextFormatter.oneLine(line.toString())
                + trace(event)
                        .map(trace -> "\n" + UntrustedTextFormatter.printable(trace))
                        .orElse("");
    }

    private static String json(ILoggingEvent event) {
        ObjectNode line = Json.object()
                .put("time", TIME.format(event.getInstant()))
                .put("level", event.getLevel().toString().toLowerCase(Locale.ROOT))
                .put("logger", event.getLoggerName())
                .put("message", event.getFormattedMessage());
        context(event).forEach(line::put);
        trace(event).ifPresent(trace -> line.put("error", trace));
        return line.toString();
    }

    private static Map<String, String> context(ILoggingEvent event) {
        return new TreeMap<>(event.getMDCPropertyMap());
    }

    private static Optional<String> trace(ILoggingEvent event) {
        return Optional.ofNullable(event.getThrowableProxy())
                .map(thrown -> ThrowableProxyUtil.asString(thrown).stripTrailing());
    }

    private static String quoted(String value) {
        return value.matches("[^\\s\"=]+") ? value : new TextNode(value).toString();
    }
}
