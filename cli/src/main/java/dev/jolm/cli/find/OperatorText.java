package dev.jolm.cli.find;

import dev.jolm.admin.find.OperatorState;
import dev.jolm.cli.terminal.Style;
import dev.jolm.cli.terminal.Table;
import dev.jolm.model.Text;
import dev.jolm.model.Times;
import dev.jolm.planner.health.HealthStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Installed operators for people. */
final class OperatorText {
    private static final String NONE = "-";

    private OperatorText() {}

    static Table table(List<OperatorState> operators, boolean withNamespace, Instant now) {
        int first = withNamespace ? 0 : 1;
        var table = new Table(Stream.of("NAMESPACE", "NAME", "VERSION", "CHANNEL", "HEALTH", "PIN", "UPGRADE", "AGE")
                .skip(first)
                .toArray(String[]::new));
        for (OperatorState operator : operators) {
            table.row(Stream.of(
                            operator.namespace(),
                            operator.name(),
                            orNone(operator.version()),
                            orNone(operator.channel()),
                            new Table.Cell(style(operator), health(operator)),
                            orNone(operator.pin()),
                            orNone(upgrade(operator)),
                            Times.age(operator.created(), now))
                    .skip(first)
                    .toArray());
        }
        return table;
    }

    static void print(Sheet sheet, OperatorState operator) {
        sheet.heading("Installed in namespace " + operator.namespace());
        sheet.field(
                "Health",
                List.of(health(operator), operator.health() == HealthStatus.Healthy ? "" : operator.message()));
        sheet.field("Release", operator.csv());
        sheet.field(
                "Subscription",
                operator.subscription().isEmpty()
                        ? "none, so it gets no upgrades"
                        : operator.subscription() + (operator.dependency() ? " (a dependency)" : ""));
        sheet.field("Catalog", operator.catalog());
        sheet.field("Channel", operator.channel());
        sheet.field("Approval", operator.approval());
        sheet.field(
                "Serves",
                operator.targets().equals(List.of("*")) ? "all namespaces" : String.join(", ", operator.targets()));
        sheet.field("Pin", operator.pin());
        sheet.field("Upgrade", List.of(operator.waiting() == null ? "" : upgrade(operator), operator.heldBack()));
        sheet.field("Deprecated", operator.deprecation());
        if (!operator.history().isEmpty()) {
            var history = new Table("RELEASE", "VERSION", "OUTCOME", "FROM", "UNTIL");
            operator.history()
                    .forEach(past -> history.row(
                            past.name(), past.version(), past.outcome(), orNone(past.started()), orNone(past.ended())));
            sheet.table(history);
        }
    }

    /** The command that a person would want next, if the operator needs one. */
    static Optional<String> nextStep(OperatorState operator) {
        String which = Text.oneLine(operator.name() + " -n " + operator.namespace());
        if (operator.health().isFailing()) {
            return Optional.of("For the cause and the remedy: jolm why " + which);
        }
        return Optional.ofNullable(operator.waiting())
                .map(waiting -> "To see what waits, and let it run: jolm approve " + which);
    }

    private static String upgrade(OperatorState operator) {
        OperatorState.Waiting waiting = operator.waiting();
        List<String> parts = new ArrayList<>();
        if (waiting != null) {
            parts.add(waiting.version() + " awaits approval"
                    + (waiting.newPermissions().isEmpty() ? "" : " (new permissions)")
                    + (waiting.removedValues().isEmpty() ? "" : " (drops values)"));
        }
        if (!operator.newer().isEmpty()) {
            parts.add(operator.newer() + " is outside the pin");
        }
        if (parts.isEmpty() && !operator.heldBack().isEmpty()) {
            return "held back";
        }
        return operator.subscription().isEmpty() ? "no Subscription" : String.join("; ", parts);
    }

    private static String health(OperatorState operator) {
        return operator.health()
                + (operator.health().isFailing() && !operator.reason().isEmpty() ? " (" + operator.reason() + ")" : "");
    }

    private static Style style(OperatorState operator) {
        return switch (operator.health()) {
            case Healthy -> Style.GOOD;
            case Installing, Upgrading, Removing -> Style.BUSY;
            case NeedsApproval, Degraded -> Style.WARNING;
            case Failed -> Style.BAD;
            case Unknown -> Style.FAINT;
        };
    }

    private static String orNone(String text) {
        return text.isEmpty() ? NONE : text;
    }
}
