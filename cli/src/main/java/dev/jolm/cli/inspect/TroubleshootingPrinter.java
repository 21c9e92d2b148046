package dev.jolm.cli.inspect;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.client.troubleshoot.TroubleshootingReport.Link;
import dev.jolm.client.troubleshoot.TroubleshootingReport.RootCause;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Prints a troubleshooting report as text. Each value from the cluster stays on one line, so it cannot imitate other
 * output.
 */
public final class TroubleshootingPrinter {
    private TroubleshootingPrinter() {}

    public static String of(TroubleshootingReport operator) {
        List<String> lines = new ArrayList<>(List.of(verdict(operator)));
        int width = operator.chain().stream()
                .mapToInt(link -> subject(link).length())
                .max()
                .orElse(1);
        operator.chain()
                .forEach(link -> lines.add(("  %-8s %-" + width + "s  %s")
                        .formatted(
                                link.state().name().toLowerCase(Locale.ROOT),
                                subject(link),
                                UntrustedTextFormatter.oneLine(link.detail()))));
        RootCause cause = operator.cause();
        if (cause != null) {
            lines.add("");
            lines.addAll(cause(cause));
        }
        operator.notes().forEach(note -> lines.add("Note: " + UntrustedTextFormatter.oneLine(note)));
        return String.join("\n", lines);
    }

    static String verdict(TroubleshootingReport operator) {
        return new ObjectKey(operator.namespace(), operator.name())
                + (operator.healthy() ? " is healthy" : " is not healthy");
    }

    private static List<String> cause(RootCause cause) {
        List<String> lines = new ArrayList<>(
                List.of("Cause: " + UntrustedTextFormatter.oneLine(cause.reason() + ": " + cause.message())));
        cause.evidence().forEach(line -> lines.add("  | " + UntrustedTextFormatter.oneLine(line)));
        if (!cause.remedy().isEmpty()) {
            lines.add("Remedy: " + UntrustedTextFormatter.oneLine(cause.remedy()));
        }
        if (!cause.manifests().isEmpty()) {
            lines.add("If you trust the operator with these permissions, apply this with kubectl:");
            cause.manifests()
                    .forEach(object ->
                            lines.add("---\n" + YamlWriter.write(object).stripTrailing()));
            lines.add("...");
        }
        return lines;
    }

    private static String subject(Link link) {
        return UntrustedTextFormatter.oneLine(link.kind() + " " + link.name()).strip();
    }
}
