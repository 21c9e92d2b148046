package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.cli.options.ClusterOptions;
import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.terminal.ConfirmationPrompt;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The mixin of every command that changes an operator. */
final class ChangeOptions {
    static final String NAME = "A Subscription, a package or a CSV.";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "The operator's namespace. Default, but for install: that of the kubeconfig's context.")
    String namespace = "";

    @Option(names = "--dry-run", converter = DryRun.class, description = "Show what would happen, and change nothing.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask. Needed where there is no terminal, but for install, which never asks.")
    boolean yes;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "How long to wait, such as 90s. Default: 5m.")
    Duration timeout = Duration.ofMinutes(5);

    @Mixin
    OutputOption output;

    @Mixin
    ClusterOptions cluster;

    /** Also takes kubectl's spellings. */
    static final class DryRun implements ITypeConverter<Boolean> {
        @Override
        public Boolean convert(String text) {
            return switch (text) {
                case "", "true", "client", "server" -> true;
                case "false", "none" -> false;
                default -> throw new TypeConversionException("write it with no value");
            };
        }
    }

    String namespace(KubeClient kube) {
        return namespace.isEmpty() ? kube.defaultNamespace() : namespace;
    }

    /**
     * Whether to go ahead.
     *
     * @throws InputException if there is nobody to ask
     */
    boolean confirms(Terminal terminal, String question) {
        if (yes) {
            return true;
        }
        boolean agreed = ConfirmationPrompt.ask(question)
                .orElseThrow(
                        () -> new InputException(
                                "there is no terminal to ask on, so nothing was changed; add --yes to go ahead, or --dry-run only to look"));
        if (!agreed) {
            terminal.note("Nothing was changed.");
        }
        return agreed;
    }

    /** Where to show what will happen. With another format on stdout, whoever is asked still has to see what about. */
    Optional<Terminal> audience(Terminal terminal) {
        if (output.isText()) {
            return Optional.of(terminal);
        }
        return dryRun || yes ? Optional.empty() : Optional.of(Terminal.plain(terminal.err(), terminal.err()));
    }
}
