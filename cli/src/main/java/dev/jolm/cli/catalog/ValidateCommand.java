package dev.jolm.cli.catalog;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.Spool;
import dev.jolm.cli.Exit;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Json;
import dev.jolm.model.Text;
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
            "Check a catalog, or what one would be built from.",
            "Exits 1 if there is an error; warnings do not count."
        })
final class ValidateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Mixin
    PackageFilter filter;

    @Mixin
    OutputOption output;

    @Mixin
    SourceOptions sourceOptions;

    ValidateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (Spool spool = Spool.temporary()) {
            LoadedCatalog loaded = sourceOptions.inspect(terminal, sources, filter.options(), spool);
            Tally tally = Tally.of(loaded);
            output.print(terminal, report(loaded, tally), () -> {
                loaded.problems().forEach(problem -> terminal.print(Text.oneLine(level(problem) + ": " + problem)));
                terminal.print((tally.errors() == 0 ? "Valid: " : "Not valid. Usable: ") + tally.content() + "; "
                        + tally.problems());
            });
            return tally.errors() == 0 ? Exit.DONE : Exit.FAILED;
        }
    }

    private static ObjectNode report(LoadedCatalog loaded, Tally tally) {
        ObjectNode report = Json.object().put("valid", tally.errors() == 0);
        report.setAll(Json.tree(tally, ObjectNode.class));
        ArrayNode problems = report.putArray("problems");
        loaded.problems()
                .forEach(problem -> problems.addObject()
                        .put("level", level(problem))
                        .put("file", problem.location().file())
                        .put("line", problem.location().line())
                        .put("package", problem.packageName())
                        .put("message", problem.message()));
        return report;
    }

    private static String level(Problem problem) {
        return problem.level().name().toLowerCase(Locale.ROOT);
    }
}
