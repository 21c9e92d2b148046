package dev.jolm.cli.terminal;

/** Text for commands that a person may paste into a shell. */
public final class ShellQuoting {
    private ShellQuoting() {}

    public static String quote(String word) {
        return word.matches("[\\w./:@+=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
