package dev.jolm.cli.terminal;

/** Quotes text for commands that a user may paste into a shell. */
public final class ShellQuoting {
    private ShellQuoting() {}

    public static String quote(String word) {
        return word.matches("[\\w./:@+=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
