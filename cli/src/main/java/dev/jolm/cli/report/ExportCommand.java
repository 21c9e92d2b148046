package dev.jolm.cli.report;

import dev.jolm.api.InputException;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.report.OperatorExport;
import dev.jolm.kube.KubeClient;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "export",
        sortOptions = false,
        description = {
            "Print the manifests that install the operators again at their current versions, for a backup or for Git.",
            "They include no custom resources, Secrets or volumes."
        })
public final class ExportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ReportScopeOption scope;

    @Mixin
    KubeconfigOptions cluster;

    ExportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = cluster.connect()) {
            OperatorExport export = OperatorExport.read(kube, scope.namespace(kube));
            if (export.manifests().isEmpty()) {
                throw new InputException(
                        "there is no CatalogSource, OperatorGroup or Subscription" + scope.where() + " to export");
            }
            terminal.out().print(YamlWriter.writeAll(export.manifests()));
            export.notes().forEach(terminal::warn);
            return ExitCode.DONE;
        }
    }
}
