package dev.jolm.api;

/** Invalid input whose remedy names a command-line flag. The console has a form field instead and omits the flag. */
public final class FlagHintException extends InputException {
    private static final long serialVersionUID = 1L;

    private final String withoutFlag;

    /** The message is {@code text + " with " + flag}. */
    public FlagHintException(String text, String flag) {
        this(text, flag, "");
    }

    /** The message is {@code text + " with " + flag + rest}. */
    public FlagHintException(String text, String flag, String rest) {
        super(text + " with " + flag + rest);
        this.withoutFlag = text + rest;
    }

    public String messageWithoutFlag() {
        return withoutFlag;
    }
}
