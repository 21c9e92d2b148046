package dev.jolm.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.LogManager;
import org.slf4j.LoggerFactory;

/** Sets up Logback, which finds this class as a service. Nothing is logged until a command asks for it. */
public final class LoggingConfigurator extends ContextAwareBase implements Configurator {
    /** These loggers warn about problems that jolm reports itself. */
    private static final List<String> NOISY = List.of("io.fabric8.kubernetes.client.extended.leaderelection");

    private static volatile boolean debugging;

    public enum Format {
        text,
        json
    }

    public enum Threshold {
        debug,
        info,
        warn,
        error
    }

    @Override
    public ExecutionStatus configure(LoggerContext logs) {
        logs.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        // gRPC logs through the JDK, straight to stderr.
        LogManager.getLogManager().reset();
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** Logs everything to stderr; later calls no longer raise the threshold. */
    public static void debug() {
        debugging = true;
        toStderr(Format.text, Threshold.debug);
    }

    public static void toStderr(Format format, Threshold threshold) {
        var stderr = new ConsoleAppender<ILoggingEvent>();
        stderr.setTarget("System.err");
        attach("stderr", stderr, format, threshold);
    }

    /** Truncates the file. */
    public static void toFile(Path file) {
        var appender = new FileAppender<ILoggingEvent>();
        appender.setFile(file.toString());
        appender.setAppend(false);
        attach("file", appender, Format.text, Threshold.info);
    }

    private static void attach(
            String name, OutputStreamAppender<ILoggingEvent> appender, Format format, Threshold threshold) {
        var logs = (LoggerContext) LoggerFactory.getILoggerFactory();
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setLayout(new LogLayout(format));
        encoder.setCharset(UTF_8);
        appender.setName(name);
        appender.setContext(logs);
        appender.setEncoder(encoder);
        appender.start();

        Logger root = logs.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAppender(name);
        root.addAppender(appender);
        Level level = debugging ? Level.DEBUG : Level.toLevel(threshold.name());
        root.setLevel(level == Level.ERROR ? Level.ERROR : Level.WARN);
        logs.getLogger("dev.jolm").setLevel(level);
        NOISY.forEach(noisy -> logs.getLogger(noisy).setLevel(level == Level.DEBUG ? Level.WARN : Level.OFF));
        // Jetty warns about malformed requests, which anyone can send.
        logs.getLogger("org.eclipse.jetty").setLevel(level == Level.DEBUG ? Level.WARN : Level.ERROR);
    }
}
