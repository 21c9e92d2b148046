package dev.jolm.resolver;

import dev.jolm.model.Key;
import dev.jolm.model.Text;
import java.util.List;

/** Words failures and notes. They quote catalogs, so their text is made printable and cut to fit a condition. */
final class Failures {
    private static final int MAX_CAUSE_LENGTH = 2000;
    private static final int MAX_REMEDY_LENGTH = 600;

    private Failures() {}

    static Outcome.Failed unsatisfiable(String cause, String remedy) {
        return new Outcome.Failed(
                Outcome.Reason.ConstraintsNotSatisfiable,
                "constraints not satisfiable: " + text(cause, remedy),
                List.of());
    }

    static Outcome.Failed prevented(String cause, String remedy, List<Key> awaited) {
        return new Outcome.Failed(Outcome.Reason.ErrorPreventedResolution, text(cause, remedy), awaited);
    }

    static Note note(Note.Reason reason, String message) {
        return new Note(reason, fit(message, MAX_CAUSE_LENGTH));
    }

    static String unreadable(VisibleCatalog catalog) {
        return "Catalog " + catalog.key() + " cannot be read: " + sentence(Text.shorten(catalog.problem(), 500));
    }

    static String sentence(String text) {
        return text.endsWith(".") ? text : text + ".";
    }

    private static String text(String cause, String remedy) {
        return fit(cause, MAX_CAUSE_LENGTH) + " " + fit(remedy, MAX_REMEDY_LENGTH);
    }

    private static String fit(String text, int maxLength) {
        return Text.shorten(Text.oneLine(text), maxLength);
    }
}
