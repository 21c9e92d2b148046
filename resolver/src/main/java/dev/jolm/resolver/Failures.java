package dev.jolm.resolver;

import dev.jolm.model.Key;
import dev.jolm.model.Text;
import dev.jolm.model.Version;
import dev.jolm.model.upgrade.Pin;
import java.util.List;
import java.util.Optional;

/** Words failures and notes. They quote catalogs, so their text is made printable and cut to fit a condition. */
final class Failures {
    private static final int MAX_CAUSE_LENGTH = 2000;
    private static final int MAX_REMEDY_LENGTH = 600;

    private Failures() {}

    static Outcome.Failed unsatisfiable(String cause, String remedy) {
        return new Outcome.Failed(Outcome.Reason.ConstraintsNotSatisfiable, text(cause, remedy), List.of());
    }

    static Outcome.Failed prevented(String cause, String remedy, List<Key> awaited) {
        return new Outcome.Failed(Outcome.Reason.ErrorPreventedResolution, text(cause, remedy), awaited);
    }

    static Note note(Note.Reason reason, String message) {
        return new Note(reason, fit(message, MAX_CAUSE_LENGTH), Optional.empty());
    }

    static Note outsidePin(String release, Version version, Pin pin) {
        String message = release + " (version " + version + ") is available, and outside " + pin.describe()
                + ". Change or remove that annotation to upgrade.";
        return new Note(Note.Reason.Pinned, fit(message, MAX_CAUSE_LENGTH), Optional.of(version));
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
