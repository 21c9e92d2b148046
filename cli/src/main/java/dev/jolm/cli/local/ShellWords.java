package dev.jolm.cli.local;

/** Text for commands that a person may paste into a shell. */
final class ShellWords {
    private ShellWords() {}

    static String quote(String word) {
        return word.matches("[\\w./:@+=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
