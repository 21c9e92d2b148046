package dev.jolm.cli.setup;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.takeover.TakeOverPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows what a take-over would change. */
final class TakeOverPlanPrinter {
    private static final int MAX_NAMED = 8;

    private TakeOverPlanPrinter() {}

    static void print(Terminal terminal, TakeOverPlan takeOverPlan) {
        section(
                terminal,
                "Catalogs in use:",
                takeOverPlan.catalogs().stream()
                        .map(TakeOverPlanPrinter::describe)
                        .toList());
        section(terminal, "Stopped, and kept at 0 replicas:", takeOverPlan.stopped());
        section(terminal, "Removed:", abridged(takeOverPlan.removed()));
        section(
                terminal,
                "Adopted while running:",
                takeOverPlan.adopted().stream().map(ObjectKey::toString).toList());
        section(
                terminal,
                "Installs and upgrades:",
                takeOverPlan.changes().stream()
                        .map(TakeOverPlanPrinter::describe)
                        .toList());
        takeOverPlan.warnings().forEach(terminal::warn);
    }

    private static String describe(TakeOverPlan.CatalogState catalog) {
        String verdict = switch (catalog.access()) {
            case READ -> "read";
            case IN_CLUSTER_ONLY -> "not checked";
            case UNREADABLE -> "cannot be read";
        };
        return catalog.catalog() + " " + verdict + ": " + catalog.detail();
    }

    private static String describe(TakeOverPlan.Change change) {
        return change.release()
                + switch (change.fate()) {
                    case KEEPS_WAITING -> " still waits for approval of InstallPlan " + change.plan();
                    case NEEDS_NEW_APPROVAL ->
                        " will wait for approval of a new InstallPlan"
                                + (change.plan().isEmpty() ? "" : ", which replaces " + change.plan());
                    case RELEASED ->
                        " STARTS IMMEDIATELY: only upstream's namespace-wide approval held it back. To hold it, set its Subscription to Manual first";
                    case STARTS -> " starts immediately";
                };
    }

    /** Each unpacked bundle leaves three objects, so a long list is summarized as counts. */
    private static List<String> abridged(List<String> objects) {
        return objects.stream()
                .collect(Collectors.groupingBy(
                        object -> object.substring(0, object.indexOf(' ')), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .flatMap(kind -> kind.getValue().size() > MAX_NAMED
                        ? Stream.of(kind.getValue().size() + " objects of kind " + kind.getKey())
                        : kind.getValue().stream())
                .toList();
    }

    private static void section(Terminal terminal, String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            terminal.print(heading);
            lines.forEach(line -> terminal.print("  " + UntrustedTextFormatter.oneLine(line)));
        }
    }
}
