package dev.jolm.cli.change;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.client.uninstall.UninstallPlanEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Prints what an uninstall deletes and keeps, one line per kind. */
final class UninstallPlanPrinter {
    private static final int MAX_NAMED = 3;

    private UninstallPlanPrinter() {}

    static String of(List<UninstallPlanEntry> goes, List<UninstallPlanEntry> stays, String namespace) {
        List<String> lines = new ArrayList<>();
        if (!goes.isEmpty()) {
            lines.add("Remove");
            lines.addAll(lines(goes, namespace));
            lines.add("");
        }
        lines.add("Keep");
        lines.add("  Namespace " + namespace);
        lines.addAll(lines(stays, namespace));
        return String.join("\n", lines) + "\n";
    }

    /** Such as {@code Deployment kafka/web, 3 × ClusterRole}. */
    static String tally(List<UninstallPlanEntry> items) {
        return grouped(items).stream()
                .map(alike -> (alike.size() == 1
                                ? alike.get(0).describe()
                                : alike.size() + " × " + alike.get(0).kind())
                        + note(alike.get(0)))
                .collect(joining(", "));
    }

    private static List<String> lines(List<UninstallPlanEntry> items, String namespace) {
        return grouped(items).stream()
                .map(alike -> {
                    UninstallPlanEntry first = alike.get(0);
                    List<String> names = alike.stream()
                            .map(item -> item.namespace().equals(namespace)
                                    ? item.name()
                                    : item.object().key().toString())
                            .toList();
                    return "  "
                            + UntrustedTextFormatter.oneLine(
                                    first.kind() + " " + UntrustedTextFormatter.list(names, MAX_NAMED) + note(first));
                })
                .toList();
    }

    private static String note(UninstallPlanEntry item) {
        return item.note().isEmpty() ? "" : " (" + item.note() + ")";
    }

    private static Collection<List<UninstallPlanEntry>> grouped(List<UninstallPlanEntry> items) {
        return items.stream()
                .collect(Collectors.groupingBy(
                        item -> List.of(item.kind(), item.note()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
