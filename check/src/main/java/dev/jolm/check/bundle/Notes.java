package dev.jolm.check.bundle;

import dev.jolm.check.finding.Finding;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import java.util.function.Consumer;

/** Collects the findings of one bundle. */
record Notes(String packageName, Consumer<Finding> sink) {
    void add(Rule rule, Spot field, String cause, String fix) {
        add(rule, field.location(), cause, fix);
    }

    void add(Rule rule, Location location, String cause, String fix) {
        sink.accept(Finding.of(rule, location, packageName, cause, fix));
    }

    /** @param message the cause, a semicolon, and the remedy */
    void quote(Rule rule, Location location, String message) {
        sink.accept(Finding.of(rule, location, packageName, message));
    }

    void quote(Rule rule, Location fallback, InputException rejection) {
        quote(rule, rejection.location().orElse(fallback), rejection.problem());
    }

    Notes as(Level level) {
        return new Notes(packageName, finding -> sink.accept(finding.as(level)));
    }
}
