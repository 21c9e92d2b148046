package dev.jolm.cli;

import dev.jolm.cli.catalog.BundleCommand;
import dev.jolm.cli.catalog.CatalogCommand;
import dev.jolm.cli.catalog.CheckCommand;
import dev.jolm.cli.catalog.ResolveCommand;
import dev.jolm.cli.change.ApproveCommand;
import dev.jolm.cli.change.InstallCommand;
import dev.jolm.cli.change.RollbackCommand;
import dev.jolm.cli.change.UninstallCommand;
import dev.jolm.cli.change.UpgradeCommand;
import dev.jolm.cli.inspect.ListCommand;
import dev.jolm.cli.inspect.SearchCommand;
import dev.jolm.cli.inspect.ShowCommand;
import dev.jolm.cli.inspect.WhyCommand;
import dev.jolm.cli.local.ConsoleCommand;
import dev.jolm.cli.local.SandboxCommand;
import dev.jolm.cli.local.TryCommand;
import dev.jolm.cli.manager.PodHelperCommand;
import dev.jolm.cli.manager.RunManagerCommand;
import dev.jolm.cli.mirror.MirrorCommand;
import dev.jolm.cli.report.BlockersCommand;
import dev.jolm.cli.report.ExportCommand;
import dev.jolm.cli.report.InstallerRolesCommand;
import dev.jolm.cli.report.InventoryCommand;
import dev.jolm.cli.report.SupportArchiveCommand;
import dev.jolm.cli.setup.CleanUpCommand;
import dev.jolm.cli.setup.HandBackCommand;
import dev.jolm.cli.setup.SetupCommand;
import dev.jolm.cli.setup.TeardownCommand;
import dev.jolm.cli.signature.GenerateKeyPairCommand;
import dev.jolm.cli.signature.SignCommand;
import dev.jolm.cli.signature.VerifyCommand;
import dev.jolm.cli.terminal.BuildInfo;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.LoggingConfigurator;
import dev.jolm.cli.terminal.Terminal;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The root command. A subcommand is a {@code Callable<Integer>} that returns an {@link ExitCode}. It can take the
 * {@link Terminal} in its constructor, and throws {@link InputException} for invalid input.
 */
@Command(
        name = "jolm",
        description = "Installs and upgrades Kubernetes operators.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = BuildInfo.class,
        footer = "%nExit codes: 0 success, 1 the operation failed, 2 invalid usage or input.")
public final class Jolm {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            TryCommand.class,
            SandboxCommand.class,
            SetupCommand.class,
            TeardownCommand.class,
            CleanUpCommand.class,
            HandBackCommand.class,
            RunManagerCommand.class,
            SearchCommand.class,
            ShowCommand.class,
            ListCommand.class,
            InstallCommand.class,
            UpgradeCommand.class,
            ApproveCommand.class,
            RollbackCommand.class,
            UninstallCommand.class,
            WhyCommand.class,
            InventoryCommand.class,
            ExportCommand.class,
            BlockersCommand.class,
            InstallerRolesCommand.class,
            SupportArchiveCommand.class,
            ConsoleCommand.class,
            CheckCommand.class,
            ResolveCommand.class,
            CatalogCommand.class,
            BundleCommand.class,
            GenerateKeyPairCommand.class,
            SignCommand.class,
            VerifyCommand.class,
            MirrorCommand.class,
            VersionCommand.class,
            CompletionCommand.class,
            HelpCommand.class,
            PodHelperCommand.class);
    private static final Set<String> DESCRIBING_ALL = Set.of("help", "completion");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"--version", "-version"},
            versionHelp = true,
            description = "Print the version and git commit.")
    boolean version;

    private boolean debug;

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Show stack traces and debug logs.")
    void debug(boolean wanted) {
        if (wanted) {
            debug = true;
            LoggingConfigurator.debug();
        }
    }

    public static void main(String[] args) {
        System.exit(run(Terminal.system(), args));
    }

    /** Runs one command line and returns its exit code. */
    public static int run(Terminal terminal, String... args) {
        var root = new Jolm();
        var errorHandler = new ErrorHandler(terminal, () -> root.debug);
        try {
            return commands(root, terminal, args)
                    .setOut(terminal.out())
                    .setErr(terminal.err())
                    .setColorScheme(CommandLine.Help.defaultColorScheme(terminal.colours() ? Ansi.ON : Ansi.OFF))
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExpandAtFiles(false)
                    .setParameterExceptionHandler((error, unused) -> errorHandler.usage(error))
                    .setExecutionExceptionHandler((failure, command, parsed) -> errorHandler.report(failure))
                    .execute(args);
        } catch (OutOfMemoryError | StackOverflowError failure) {
            return errorHandler.report(failure);
        } finally {
            terminal.flush();
        }
    }

    /** Loads only the requested subcommand, if there is one, because loading all of them slows startup. */
    static CommandLine commands(Jolm root, Terminal terminal, String... args) {
        var factory = new Commands(terminal);
        List<Class<?>> named = SUBCOMMANDS.stream()
                .filter(type -> args.length > 0
                        && !DESCRIBING_ALL.contains(args[0])
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        var commands = new CommandLine(root, factory);
        (named.isEmpty() ? SUBCOMMANDS : named).forEach(type -> commands.addSubcommand(new CommandLine(type, factory)));
        return commands;
    }

    private record Commands(Terminal terminal) implements CommandLine.IFactory {
        @Override
        public <K> K create(Class<K> type) throws Exception {
            try {
                var constructor = type.getDeclaredConstructor(Terminal.class);
                constructor.setAccessible(true);
                return constructor.newInstance(terminal);
            } catch (NoSuchMethodException needsNoTerminal) {
                return CommandLine.defaultFactory().create(type);
            }
        }
    }
}
