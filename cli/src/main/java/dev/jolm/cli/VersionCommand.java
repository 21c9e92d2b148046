package dev.jolm.cli;

import dev.jolm.cli.terminal.BuildInfo;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "version", description = "Print the version and git commit.")
final class VersionCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    OutputFormatOption output;

    private record Report(String version, String commit, String java) {}

    VersionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var build = new BuildInfo();
        var report =
                new Report(build.version(), build.commit(), Runtime.version().toString());
        output.print(terminal, report, () -> terminal.print(build.describe()));
        return ExitCode.DONE;
    }
}
