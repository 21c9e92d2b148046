package dev.jolm.cli.terminal;

import dev.jolm.api.DisplayText;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/** Work that is going on: a spinner on a terminal, and elsewhere a line now and then if it takes long. */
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

    /** Says what is going on now. It is cheap, and safe from any thread. */
    public void update(String now) {
        activity = now;
    }

    /** Keeps the screen clear while the action runs, as for a question. */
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
        String line = DisplayText.oneLine(activity);
        if (terminal.animates()) {
            String spinner = String.valueOf(FRAMES.charAt(frame++ % FRAMES.length()));
            terminal.status(terminal.paint(TextStyle.BUSY, spinner) + " " + line);
        } else if (!line.equals(lastLine) && terminal.silence().compareTo(LONGEST_SILENCE) > 0) {
            lastLine = line;
            terminal.note(line + " ...");
        }
    }
}
