package dev.jolm.cli;

import dev.jolm.cli.terminal.ExitCode;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = {"Print the completion script for bash and zsh.", "To load it: source <(jolm completion)"})
final class CompletionCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh; the same script works for both.")
    Shell shell = Shell.bash;

    enum Shell {
        bash,
        zsh
    }

    @Override
    public Integer call() {
        spec.commandLine().getOut().print(AutoComplete.bash("jolm", spec.root().commandLine()));
        return ExitCode.DONE;
    }
}
