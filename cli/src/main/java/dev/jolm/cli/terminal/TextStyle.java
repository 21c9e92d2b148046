package dev.jolm.cli.terminal;

/** What a piece of text means, shown as colour on a terminal. */
public enum TextStyle {
    PLAIN(0),
    HEADING(1),
    FAINT(2),
    BAD(31),
    GOOD(32),
    WARNING(33),
    BUSY(36);

    private final int code;

    TextStyle(int code) {
        this.code = code;
    }

    String paint(String text) {
        return this == PLAIN ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
    }
}
