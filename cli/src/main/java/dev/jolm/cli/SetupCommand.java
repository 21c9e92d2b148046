package dev.jolm.cli;

import dev.jolm.admin.Setup;
import dev.jolm.cli.terminal.Progress;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.crd.Crds;
import dev.jolm.model.yaml.YamlWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "setup", description = "Put OLM's CRDs on a cluster.")
final class SetupCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--crds-only", description = "Apply only the CRDs. Required, as setup can do no more so far.")
    boolean crdsOnly;

    @Option(names = "--print", description = "Print the manifests, and touch no cluster.")
    boolean print;

    @Mixin
    ClusterOptions cluster;

    SetupCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        if (!crdsOnly) {
            throw new InputException(
                    "setup cannot deploy the manager into a cluster yet; use 'jolm setup --crds-only', then start the manager with 'jolm run'");
        }
        if (print) {
            Crds.all().forEach(crd -> terminal.out().print("---\n" + YamlWriter.write(crd)));
            return Exit.DONE;
        }
        try (Kube kube = cluster.connect();
                Progress progress = terminal.progress("Applying the CRDs")) {
            for (Setup.Applied crd : new Setup(kube.warningsTo(terminal::warn)).applyCrds()) {
                terminal.print("customresourcedefinition.apiextensions.k8s.io/" + crd.name() + " " + crd.change());
            }
        }
        return Exit.DONE;
    }
}
