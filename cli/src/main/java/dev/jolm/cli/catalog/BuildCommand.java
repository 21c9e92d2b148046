package dev.jolm.cli.catalog;

import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.catalog.fbc.ImageTemplate;
import dev.jolm.cli.Exit;
import dev.jolm.cli.terminal.Progress;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "build",
        description = {
            "Write a file-based catalog.",
            "A broken bundle is reported and left out. In DIR, only the files of an earlier build are replaced or removed."
        })
final class BuildCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "Where to write PACKAGE/catalog.json.")
    Path out = Path.of("");

    @Option(names = "--format", paramLabel = "FORMAT", description = "json (the default) or yaml.")
    CatalogWriter.Format format = CatalogWriter.Format.json;

    @Option(
            names = "--image-template",
            paramLabel = "TEMPLATE",
            description =
                    "Refer to bundle images, such as 'example.com/{package}:v{version}', rather than carry the manifests.")
    @Nullable
    String imageTemplate;

    @Option(names = "--strict", description = "Write nothing, and exit 1, if anything has an error.")
    boolean strict;

    @Mixin
    PackageFilter filter;

    @Mixin
    SourceOptions sourceOptions;

    BuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var writer = new CatalogWriter(
                format, imageTemplate == null ? ImageTemplate.NONE : ImageTemplate.parse(imageTemplate));
        try (Spool spool = Spool.temporary()) {
            LoadedCatalog loaded = sourceOptions.loadValid(terminal, sources, filter.options(), spool);
            Tally tally = Tally.of(loaded);
            if (strict && tally.errors() > 0) {
                terminal.error("nothing was written, as --strict allows no error and there are " + tally.problems());
                return Exit.FAILED;
            }
            try (Progress progress = terminal.progress("Writing " + out)) {
                tell(writer.write(loaded, out, progress::update));
            }
            terminal.print("Wrote " + tally.content() + " to " + out
                    + (loaded.problems().isEmpty() ? "" : "; the sources have " + tally.problems()));
            return Exit.DONE;
        }
    }

    private void tell(CatalogWriter.Outcome outcome) {
        if (!outcome.removed().isEmpty()) {
            terminal.note("Removed from an earlier build: " + Text.list(outcome.removed(), 10));
        }
        if (!outcome.foreign().isEmpty()) {
            terminal.warn(out + " also holds " + Text.list(outcome.foreign(), 5)
                    + "; every file there is read as part of the catalog, unless .indexignore lists it");
        }
    }
}
