package dev.jolm.cli.catalog;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.diff.CatalogChange;
import dev.jolm.catalog.diff.CatalogDiff;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.registry.RegistryException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = {
            "Show how the packages, channels and releases of two catalogs differ.",
            "Exits 0 if they are the same, 1 if they differ, and 2 if they cannot be compared."
        })
final class CatalogDiffCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "OLD", description = CatalogInputOptions.DESCRIPTION)
    String old = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "NEW", description = "The sources of the new catalog.")
    List<String> sources = new ArrayList<>();

    @Mixin
    PackageFilterOption filter;

    @Mixin
    OutputFormatOption output;

    @Mixin
    CatalogInputOptions sourceOptions;

    CatalogDiffCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (DiskSpool spool = DiskSpool.temporary()) {
            return compare(spool);
        } catch (RegistryException | UncheckedIOException e) {
            // Exit code 1 would mean that they differ.
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
    }

    private int compare(DiskSpool spool) {
        LocalCatalogLoader.Options options = filter.options().ifPresent();
        CatalogLoadResult from = sourceOptions.load(terminal, List.of(old), options, spool);
        CatalogLoadResult to = sourceOptions.load(terminal, sources, options, spool);
        for (String name : options.selection().mentioned()) {
            if (from.catalog().find(name).isEmpty() && to.catalog().find(name).isEmpty()) {
                throw new InputException(
                        "neither catalog has the chosen releases of a package " + name, "check --package");
            }
        }
        List<CatalogChange> changes;
        try (ProgressIndicator unused = terminal.progress("Comparing")) {
            changes = CatalogDiff.of(from, to);
        }
        output.print(terminal, report(changes), () -> changes.forEach(this::print));
        if (!CatalogDiff.unreadable(from).isEmpty()
                || !CatalogDiff.unreadable(to).isEmpty()) {
            terminal.error(
                    "the comparison is incomplete because a package is not usable; 'jolm catalog validate' shows why");
            return ExitCode.BAD_INPUT;
        }
        return changes.isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
    }

    private void print(CatalogChange change) {
        TextStyle style = change.isDestructive()
                ? TextStyle.BAD
                : change.action() == CatalogChange.Action.ADDED ? TextStyle.GOOD : TextStyle.WARNING;
        change.lines().forEach(line -> terminal.print(style, line));
    }

    private static ObjectNode report(List<CatalogChange> changes) {
        ObjectNode report = Json.object().put("destructive", changes.stream().anyMatch(CatalogChange::isDestructive));
        ArrayNode items = report.putArray("changes");
        changes.forEach(change -> items.addObject()
                .put("action", change.action().name().toLowerCase(Locale.ROOT))
                .put("kind", change.kind().name().toLowerCase(Locale.ROOT))
                .put("package", change.packageName())
                .put("channel", change.channel())
                .put("release", change.release())
                .put("destructive", change.isDestructive())
                .set("details", Json.tree(change.details())));
        return report;
    }
}
