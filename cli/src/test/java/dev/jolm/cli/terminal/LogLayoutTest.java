package dev.jolm.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import dev.jolm.api.Json;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogLayoutTest {
    private final LoggingEvent event = new LoggingEvent();

    @BeforeEach
    void describeEvent() {
        event.setInstant(Instant.parse("2026-01-02T03:04:05Z"));
        event.setLevel(Level.WARN);
        event.setLoggerName("dev.jolm.manager");
        event.setMessage("first\nsecond");
        event.setMDCPropertyMap(Map.of("object", "team/etcd", "trigger", "Deployment team/etcd"));
    }

    @Test
    void textIsOneLineWithItsContext() {
        assertThat(new LogLayout(LoggingConfigurator.Format.text).doLayout(event))
                .isEqualTo(
                        "2026-01-02T03:04:05.000Z WARN  first second object=team/etcd trigger=\"Deployment team/etcd\"\n");
    }

    @Test
    void jsonIsOneLineEvenWithAStackTrace() {
        event.setThrowableProxy(new ThrowableProxy(new IllegalStateException("odd")));

        String line = new LogLayout(LoggingConfigurator.Format.json).doLayout(event);

        assertThat(line).hasLineCount(1);
        assertThat(Json.textMap(Json.parse(line)))
                .containsEntry("level", "warn")
                .containsEntry("message", "first\nsecond")
                .containsEntry("object", "team/etcd")
                .hasEntrySatisfying("error", trace -> assertThat(trace).contains("odd", "LogLayoutTest"));
    }
}
