package dev.jolm.cli.catalog;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.engine.check.rules.CatalogEntryValidator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "validate",
        description = {
            "Validate a catalog, or the sources to build one from.",
            "Exits 1 if there is an error; warnings do not count."
        })
final class CatalogValidateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Mixin
    PackageFilterOption filter;

    @Mixin
    OutputFormatOption output;

    @Mixin
    CatalogInputOptions sourceOptions;

    CatalogValidateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (DiskSpool spool = DiskSpool.temporary()) {
            var entries = new CatalogEntryValidator();
            CatalogLoadResult loaded = entries.addTo(sourceOptions
                    .inspect(terminal, sources, filter.options().withObserver(entries), spool)
                    .strict());
            CatalogStatistics catalogCounts = CatalogStatistics.of(loaded);
            output.print(terminal, report(loaded, catalogCounts), () -> {
                loaded.problems()
                        .forEach(problem ->
                                terminal.print(UntrustedTextFormatter.oneLine(level(problem) + ": " + problem)));
                terminal.print((catalogCounts.errors() == 0 ? "Valid: " : "Not valid. Usable: ")
                        + catalogCounts.content() + "; " + catalogCounts.problems());
            });
            return catalogCounts.errors() == 0 ? ExitCode.DONE : ExitCode.FAILED;
        }
    }

    private static ObjectNode report(CatalogLoadResult loaded, CatalogStatistics catalogCounts) {
        ObjectNode report = Json.object().put("valid", catalogCounts.errors() == 0);
        report.setAll(Json.tree(catalogCounts, ObjectNode.class));
        ArrayNode problems = report.putArray("problems");
        loaded.problems()
                .forEach(problem -> problems.addObject()
                        .put("level", level(problem))
                        .put("file", problem.location().file())
                        .put("line", problem.location().line())
                        .put("package", problem.packageName())
                        .put("message", problem.message().toString()));
        return report;
    }

    private static String level(CatalogProblem problem) {
        return problem.level().name().toLowerCase(Locale.ROOT);
    }
}
