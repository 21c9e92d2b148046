package dev.jolm.cli.inspect;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.engine.health.OperatorHealthStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints installed operators as text. */
final class OperatorPrinter {
    private static final String NONE = "-";

    private OperatorPrinter() {}

    static TablePrinter table(List<InstalledOperatorStatus> operators, boolean withNamespace, Instant now) {
        int first = withNamespace ? 0 : 1;
        var table =
                new TablePrinter(Stream.of("NAMESPACE", "NAME", "VERSION", "CHANNEL", "HEALTH", "PIN", "UPGRADE", "AGE")
                        .skip(first)
                        .toArray(String[]::new));
        for (InstalledOperatorStatus operator : operators) {
            table.row(Stream.of(
                            operator.namespace(),
                            operator.name(),
                            orNone(operator.version()),
                            orNone(operator.channel()),
                            new TablePrinter.Cell(style(operator), health(operator)),
                            orNone(operator.pin()),
                            orNone(upgrade(operator)),
                            KubeTimeFormat.age(operator.created(), now))
                    .skip(first)
                    .toArray());
        }
        return table;
    }

    static void print(DescribePrinter describePrinter, InstalledOperatorStatus operator) {
        describePrinter.heading("Installed in namespace " + operator.namespace());
        describePrinter.field(
                "Health",
                List.of(health(operator), operator.health() == OperatorHealthStatus.Healthy ? "" : operator.message()));
        describePrinter.field("Repair", operator.repairBlocked());
        describePrinter.field("Release", operator.csv());
        describePrinter.field("Signature", operator.signature());
        describePrinter.field(
                "Subscription",
                operator.subscription().isEmpty()
                        ? "none, so it gets no upgrades"
                        : operator.subscription() + (operator.dependency() ? " (a dependency)" : ""));
        describePrinter.field("Catalog", operator.catalog());
        describePrinter.field("Channel", operator.channel());
        describePrinter.field("Approval", operator.approval());
        describePrinter.field(
                "Serves",
                operator.targets().equals(List.of("*")) ? "all namespaces" : String.join(", ", operator.targets()));
        describePrinter.field("Pin", operator.pin());
        describePrinter.field(
                "Upgrade", List.of(operator.waiting() == null ? "" : upgrade(operator), operator.heldBack()));
        describePrinter.field("Deprecated", operator.deprecation());
        if (!operator.history().isEmpty()) {
            var history =
                    new TablePrinter("RELEASE", "VERSION", "OUTCOME", "FROM", "UNTIL", "APPROVED BY", "APPROVED AT");
            operator.history()
                    .forEach(past -> history.row(
                            past.name(),
                            past.version(),
                            past.outcome(),
                            orNone(past.started()),
                            orNone(past.ended()),
                            orNone(past.approvedBy()),
                            orNone(past.approvedAt())));
            describePrinter.table(history);
        }
    }

    /** The suggested next command, if the operator needs attention. */
    static Optional<String> nextStep(InstalledOperatorStatus operator) {
        String which = UntrustedTextFormatter.oneLine(operator.name() + " -n " + operator.namespace());
        boolean approvalHelps =
                operator.waiting() != null && operator.reason().equals(SubscriptionReason.OutsidePin.name());
        if ((operator.health().isFailing() && !approvalHelps)
                || !operator.repairBlocked().isEmpty()) {
            return Optional.of("For the cause and the remedy: jolm why " + which);
        }
        return Optional.ofNullable(operator.waiting())
                .map(waiting -> "To review and approve it: jolm approve " + which);
    }

    private static String upgrade(InstalledOperatorStatus operator) {
        InstalledOperatorStatus.Waiting waiting = operator.waiting();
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

    private static String health(InstalledOperatorStatus operator) {
        String reasons = Stream.of(
                        operator.health().isFailing() ? operator.reason() : "",
                        operator.repairBlocked().isEmpty() ? "" : SubscriptionConditionType.SelfHealingBlocked.name())
                .filter(reason -> !reason.isEmpty())
                .collect(Collectors.joining(", "));
        return operator.health() + (reasons.isEmpty() ? "" : " (" + reasons + ")");
    }

    private static TextStyle style(InstalledOperatorStatus operator) {
        return switch (operator.health()) {
            case Healthy -> operator.repairBlocked().isEmpty() ? TextStyle.GOOD : TextStyle.WARNING;
            case Installing, Upgrading, Removing -> TextStyle.BUSY;
            case NeedsApproval, Degraded -> TextStyle.WARNING;
            case Failed -> TextStyle.BAD;
            case Unknown -> TextStyle.FAINT;
        };
    }

    private static String orNone(String text) {
        return text.isEmpty() ? NONE : text;
    }
}
