package dev.jolm.api;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Invalid input. The message names the file or object, the field and the remedy, and is shown to the user as is. */
public class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable SourceLocation location;
    // The file or object that the message starts with, or empty.
    private final String subject;
    private final String separator;
    private final MessageWithRemedy problem;

    public InputException(String message) {
        this(new MessageWithRemedy(message));
    }

    public InputException(String problem, String remedy) {
        this(new MessageWithRemedy(problem, remedy));
    }

    public InputException(MessageWithRemedy problem) {
        this(null, "", "", problem, null);
    }

    public InputException(String message, Throwable cause) {
        this(new MessageWithRemedy(message), cause);
    }

    public InputException(MessageWithRemedy problem, Throwable cause) {
        this(null, "", "", problem, cause);
    }

    public InputException(SourceLocation location, String problem) {
        this(location, new MessageWithRemedy(problem));
    }

    public InputException(SourceLocation location, String problem, String remedy) {
        this(location, new MessageWithRemedy(problem, remedy));
    }

    public InputException(SourceLocation location, MessageWithRemedy problem) {
        this(location, location.toString(), ": ", problem, null);
    }

    private InputException(
            @Nullable SourceLocation location,
            String subject,
            String separator,
            MessageWithRemedy problem,
            @Nullable Throwable cause) {
        super(subject + separator + problem, cause);
        this.location = location;
        this.subject = subject;
        this.separator = separator;
        this.problem = problem;
    }

    /** A problem with a whole file or object. The message is "subject: problem". */
    public static InputException about(String subject, MessageWithRemedy problem, @Nullable Throwable cause) {
        return new InputException(null, subject, ": ", problem, cause);
    }

    /** Like {@link #about}, for a problem that continues a sentence, such as "has no CSV". */
    public static InputException sentence(String subject, MessageWithRemedy problem) {
        return new InputException(null, subject, " ", problem, null);
    }

    public Optional<SourceLocation> location() {
        return Optional.ofNullable(location);
    }

    /** The whole message. */
    public MessageWithRemedy message() {
        return problem.withPrefix(subject + separator);
    }

    /** The message without its {@link #location()}. */
    public MessageWithRemedy problem() {
        return location == null ? message() : problem;
    }

    /** Like {@link #problem()}, but without the name {@code file}, for a report that already shows it. */
    public MessageWithRemedy problemIn(String file) {
        return subject.equals(file) ? problem : problem();
    }

    /** An exception with the same message, and {@code advice} appended to the remedy. */
    public InputException withAdvice(String advice) {
        return new InputException(null, subject, separator, problem.withAdvice(advice), this);
    }
}
