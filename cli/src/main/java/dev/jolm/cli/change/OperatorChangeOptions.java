package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ConfirmationPrompt;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Options shared by the commands that change an operator. */
final class OperatorChangeOptions {
    static final String NAME = "A Subscription, a package or a CSV.";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description =
                    "The operator's namespace. Default (except for install): the namespace of the kubeconfig context.")
    String namespace = "";

    @Option(
            names = "--dry-run",
            converter = DryRun.class,
            description = "Show what would happen, without changing anything.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description =
                    "Skip the confirmation prompt. Required without a terminal, except for install, which never prompts.")
    boolean yes;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "How long to wait, such as 90s. Default: 5m.")
    Duration timeout = Duration.ofMinutes(5);

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    /** Also accepts kubectl's values for this flag. */
    static final class DryRun implements ITypeConverter<Boolean> {
        @Override
        public Boolean convert(String text) {
            return switch (text) {
                case "", "true", "client", "server" -> true;
                case "false", "none" -> false;
                default -> throw new TypeConversionException("use it without a value");
            };
        }
    }

    String namespace(KubeClient kube) {
        return namespace.isEmpty() ? kube.defaultNamespace() : namespace;
    }

    /**
     * Whether the user confirms.
     *
     * @throws InputException if there is no terminal to prompt on
     */
    boolean confirms(Terminal terminal, String question) {
        if (yes) {
            return true;
        }
        boolean agreed = ConfirmationPrompt.require(question);
        if (!agreed) {
            terminal.note("Nothing was changed.");
        }
        return agreed;
    }

    /** Where to print the preview. When stdout has JSON or YAML, a user who is prompted must still see it. */
    Optional<Terminal> previewTerminal(Terminal terminal) {
        if (output.isText()) {
            return Optional.of(terminal);
        }
        return dryRun || yes ? Optional.empty() : Optional.of(Terminal.plain(terminal.err(), terminal.err()));
    }
}
