package dev.jolm.cli.report;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.report.OperatorInventory;
import dev.jolm.client.report.OperatorInventoryReader;
import dev.jolm.engine.permission.PermissionSummaryLine;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "inventory",
        sortOptions = false,
        description = "List each installed operator's version, images, permissions and approver.")
public final class InventoryCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ReportScopeOption scope;

    @Option(names = "--details", description = "List every image and permission, in place of the table.")
    boolean details;

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    InventoryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = cluster.connect()) {
            OperatorInventory inventory = new OperatorInventoryReader(kube, scope.namespace(kube)).read();
            output.print(terminal, inventory, () -> print(inventory));
            return ExitCode.DONE;
        }
    }

    private void print(OperatorInventory inventory) {
        if (inventory.operators().isEmpty()) {
            terminal.note("No operator is installed" + scope.where() + ".");
        } else if (details) {
            terminal.print(inventory.operators().stream()
                    .map(InventoryCommand::describe)
                    .collect(joining("\n\n")));
        } else {
            var table = new TablePrinter("NAMESPACE", "NAME", "VERSION", "APPROVED BY", "PERMISSIONS", "IMAGES");
            inventory
                    .operators()
                    .forEach(operator -> table.row(
                            operator.namespace(),
                            operator.name(),
                            operator.version(),
                            approver(operator),
                            summary(operator.permissions()),
                            String.join(",", operator.images())));
            terminal.print(table);
        }
        inventory.notes().forEach(terminal::warn);
    }

    private static String approver(OperatorInventory.Entry operator) {
        return operator.approvedBy().isEmpty() ? "<none>" : operator.approvedBy();
    }

    private static String summary(List<PermissionSummaryLine> permissions) {
        long dangerous =
                permissions.stream().filter(PermissionSummaryLine::isDangerous).count();
        boolean clusterWide =
                permissions.stream().anyMatch(line -> line.namespaces().isEmpty());
        return permissions.isEmpty()
                ? "<none>"
                : (clusterWide ? "cluster-wide" : "namespaced")
                        + (dangerous == 0 ? "" : ", " + dangerous + " dangerous");
    }

    private static String describe(OperatorInventory.Entry operator) {
        List<String> lines = new ArrayList<>();
        lines.add(operator.namespace() + "/" + operator.name() + " " + operator.version());
        lines.add("  Approved by: " + (approver(operator) + " " + operator.approvedAt()).strip());
        addList(lines, "Bundle", operator.bundle().isEmpty() ? List.of() : List.of(operator.bundle()));
        addList(lines, "Images", operator.images());
        addList(lines, "Related images", operator.relatedImages());
        addList(lines, "Permissions", operator.permissions());
        return lines.stream().map(UntrustedTextFormatter::printable).collect(joining("\n"));
    }

    private static void addList(List<String> lines, String heading, List<?> items) {
        if (!items.isEmpty()) {
            lines.add("  " + heading + ":");
            items.forEach(item -> lines.add("    " + UntrustedTextFormatter.oneLine(item.toString())));
        }
    }
}
