package dev.jolm.cli.terminal;

import dev.jolm.api.UntrustedTextFormatter;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/** Shows progress: a spinner on a terminal, otherwise an occasional line during long work. */
public final class ProgressIndicator implements AutoCloseable {
    private static final String FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
    private static final long FRAME_MILLIS = 100;
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);

    private final Terminal terminal;
    private final Timer timer = new Timer("progress", true);
    private volatile String activity;
    private String lastLine = "";
    private int frame;
    private boolean closed;

    ProgressIndicator(Terminal terminal, String activity) {
        this.terminal = terminal;
        this.activity = activity;
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        show();
                    }
                },
                FRAME_MILLIS,
                FRAME_MILLIS);
    }

    /** Sets the current activity. Cheap and thread-safe. */
    public void update(String now) {
        activity = now;
    }

    /** Hides the spinner while the action runs, for example during a prompt. */
    public synchronized void pause(Runnable action) {
        if (frame > 0) {
            terminal.status("");
        }
        action.run();
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        if (frame > 0) {
            terminal.status("");
        }
    }

    private synchronized void show() {
        if (closed) {
            return;
        }
        String line = UntrustedTextFormatter.oneLine(activity);
        if (terminal.animates()) {
            String spinner = String.valueOf(FRAMES.charAt(frame++ % FRAMES.length()));
            terminal.status(terminal.paint(TextStyle.BUSY, spinner) + " " + line);
        } else if (!line.equals(lastLine) && terminal.silence().compareTo(LONGEST_SILENCE) > 0) {
            lastLine = line;
            terminal.note(line + " ...");
        }
    }
}
