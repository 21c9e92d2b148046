package dev.jolm.engine.check.rules;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.function.Consumer;

/** Collects the findings of one bundle. */
record BundleFindingReporter(String packageName, Consumer<CheckFinding> sink) {
    void add(CheckRule rule, ManifestField field, String cause, String fix) {
        add(rule, field.location(), cause, fix);
    }

    void add(CheckRule rule, SourceLocation location, String cause, String fix) {
        sink.accept(CheckFinding.of(rule, location, packageName, cause, fix));
    }

    void add(CheckRule rule, SourceLocation location, MessageWithRemedy message) {
        sink.accept(CheckFinding.of(rule, location, packageName, message));
    }

    void add(CheckRule rule, SourceLocation fallback, InputException rejection) {
        add(rule, rejection.location().orElse(fallback), rejection.problem());
    }

    BundleFindingReporter as(FindingSeverity severity) {
        return new BundleFindingReporter(packageName, finding -> sink.accept(finding.as(severity)));
    }
}
