package dev.jolm.cli.report;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.BuildInfo;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.report.SupportArchive;
import dev.jolm.kube.KubeClient;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "support-archive",
        sortOptions = false,
        description = "Write a zip file with the operators' objects, Events and jolm's log, without Secret values.")
public final class SupportArchiveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--out", paramLabel = "FILE", description = "A new file. Default: jolm-support-TIME.zip.")
    Path out = Path.of("jolm-support-" + KubeTimeFormat.format(Instant.now()).replaceAll("[-:]", "") + ".zip");

    @Mixin
    ReportScopeOption scope;

    @Mixin
    KubeconfigOptions cluster;

    SupportArchiveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (Files.exists(out)) {
            throw new InputException(out + " already exists; delete it, or name another file with --out");
        }
        SupportArchive archive;
        try (KubeClient kube = cluster.connect();
                ProgressIndicator unused = terminal.progress("Collecting")) {
            archive = SupportArchive.collect(kube, scope.namespace(kube), new BuildInfo().describe());
        }
        try {
            archive.write(new BufferedOutputStream(Files.newOutputStream(out, StandardOpenOption.CREATE_NEW)));
        } catch (IOException e) {
            throw new InputException(out + " cannot be written (" + e + "); name another file with --out", e);
        }
        archive.notes().forEach(terminal::warn);
        terminal.print("Wrote " + out);
        return ExitCode.DONE;
    }
}
