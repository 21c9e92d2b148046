package dev.jolm.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.UntrustedTextFormatter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Map;

/**
 * A command's output streams: results go to stdout, everything else to stderr. Control characters are sanitized, so the
 * text may be untrusted.
 */
public final class Terminal {
    private static final String CLEAR_LINE = "\r\u001b[K";
    private static final String NO_WRAP = "\u001b[?7l";
    private static final String WRAP = "\u001b[?7h";

    private final PrintWriter out;
    private final PrintWriter err;
    private final Screen screen;
    private String statusLine = "";
    private boolean ended;
    private long lastWriteNanos = System.nanoTime();

    /** Which streams are terminals, and whether colour is enabled. */
    record Screen(boolean out, boolean err, boolean colour) {
        /** @param ttys the streams that are terminals, which only the launcher script can detect */
        static Screen detect(String ttys, Map<String, String> environment) {
            boolean capable = !environment.getOrDefault("TERM", "dumb").equals("dumb");
            return new Screen(
                    capable && ttys.contains("stdout"),
                    capable && ttys.contains("stderr"),
                    environment.getOrDefault("NO_COLOR", "").isEmpty());
        }
    }

    Terminal(PrintWriter out, PrintWriter err, Screen screen) {
        this.out = out;
        this.err = err;
        this.screen = screen;
    }

    public static Terminal system() {
        var terminal = new Terminal(
                new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                Screen.detect(System.getProperty("jolm.tty", ""), System.getenv()));
        Runtime.getRuntime().addShutdownHook(new Thread(terminal::endStatus));
        return terminal;
    }

    /** Without colour or animation. */
    public static Terminal plain(Writer out, Writer err) {
        return new Terminal(new PrintWriter(out, true), new PrintWriter(err, true), new Screen(false, false, false));
    }

    /** Whether stdout and stderr are both terminals, so that a reader sees them together. */
    public boolean showsBothStreams() {
        return screen.out && screen.err;
    }

    /** Writes a result. */
    public void print(String text) {
        write(out, UntrustedTextFormatter.printable(text));
    }

    /** Writes a result in colour. */
    public void print(TextStyle style, String text) {
        String printable = UntrustedTextFormatter.printable(text);
        write(out, screen.out && screen.colour ? style.paint(printable) : printable);
    }

    public void print(TablePrinter table) {
        table.lines(screen.out && screen.colour).forEach(line -> write(out, line));
    }

    /** Writes a step, summary or hint to stderr. */
    public void note(String text) {
        write(err, UntrustedTextFormatter.printable(text));
    }

    /** Like {@link #note(String)}, with a coloured word in front. */
    public void note(TextStyle style, String word, String text) {
        write(err, paint(style, UntrustedTextFormatter.printable(word)) + " " + UntrustedTextFormatter.printable(text));
    }

    public void warn(String text) {
        note(TextStyle.WARNING, "warning:", text);
    }

    public void error(String text) {
        note(TextStyle.BAD, "error:", text);
    }

    public void trace(Throwable failure) {
        var trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        note(trace.toString().stripTrailing());
    }

    /** Shows progress until the returned indicator is closed. */
    public ProgressIndicator progress(String activity) {
        return new ProgressIndicator(this, activity);
    }

    /** Raw stdout, for formats that do their own escaping. */
    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    /** Whether both streams support colour. */
    public boolean colours() {
        return screen.out && screen.err && screen.colour;
    }

    public void flush() {
        out.flush();
        err.flush();
    }

    boolean animates() {
        return screen.err;
    }

    /** The time since the last write. */
    synchronized Duration silence() {
        return Duration.ofNanos(System.nanoTime() - lastWriteNanos);
    }

    /** Shows a status line below all other output. An empty string removes it. */
    synchronized void status(String line) {
        if (ended) {
            return;
        }
        statusLine = line;
        err.print(line.isEmpty() ? CLEAR_LINE : CLEAR_LINE + NO_WRAP + line + WRAP);
        err.flush();
    }

    /** Leaves a clean line for the shell's prompt after Ctrl-C. */
    private synchronized void endStatus() {
        if (!statusLine.isEmpty()) {
            status("");
        }
        ended = true;
    }

    String paint(TextStyle style, String text) {
        return screen.err && screen.colour ? style.paint(text) : text;
    }

    private synchronized void write(PrintWriter stream, String line) {
        lastWriteNanos = System.nanoTime();
        String kept = statusLine;
        if (kept.isEmpty()) {
            stream.println(line);
        } else {
            status("");
            stream.println(line);
            status(kept);
        }
    }
}
