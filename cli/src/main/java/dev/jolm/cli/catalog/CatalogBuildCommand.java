package dev.jolm.cli.catalog;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.diff.CatalogChange;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "build",
        description = {
            "Write a file-based catalog.",
            "Invalid bundles are reported and skipped. In DIR, only files from an earlier build are replaced or removed."
        })
final class CatalogBuildCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "Where to write PACKAGE/catalog.json.")
    Path out = Path.of("");

    @Option(names = "--format", paramLabel = "FORMAT", description = "json (the default) or yaml.")
    CatalogWriter.Format format = CatalogWriter.Format.json;

    @Option(
            names = "--image-template",
            paramLabel = "TEMPLATE",
            description =
                    "Refer to bundle images, such as 'example.com/{package}:v{version}', instead of embedding the manifests.")
    @Nullable
    String imageTemplate;

    @Option(names = "--strict", description = "Write nothing and exit 1 if there is any error.")
    boolean strict;

    @Mixin
    OverwriteConfirmation overwrite;

    @Mixin
    PackageFilterOption filter;

    @Mixin
    CatalogInputOptions sourceOptions;

    CatalogBuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var writer = new CatalogWriter(
                format, imageTemplate == null ? BundleImageTemplate.NONE : BundleImageTemplate.parse(imageTemplate));
        try (DiskSpool spool = DiskSpool.temporary()) {
            CatalogLoadResult loaded = sourceOptions.loadValid(terminal, sources, filter.options(), spool);
            CatalogStatistics catalogCounts = CatalogStatistics.of(loaded);
            if (strict && catalogCounts.errors() > 0) {
                terminal.error("nothing was written because --strict is set and the number of errors is "
                        + catalogCounts.problems());
                return ExitCode.FAILED;
            }
            try (ProgressIndicator progress = terminal.progress("Writing " + out)) {
                report(writer.write(
                        loaded, out, progress::update, old -> review(old, writer.asWritten(loaded), progress)));
            } catch (CancellationException declined) {
                return ExitCode.FAILED;
            }
            terminal.print("Wrote " + catalogCounts.content() + " to " + out
                    + (loaded.problems().isEmpty() ? "" : "; the sources have " + catalogCounts.problems()));
            return ExitCode.DONE;
        }
    }

    /** A bundle that changed is no loss here: nothing is published yet, and its source is at hand. */
    private void review(List<PathWithDisplayName> superseded, CatalogLoadResult catalog, ProgressIndicator progress) {
        progress.update("Comparing with " + out);
        List<String> losses = OverwriteLosses.ofCatalogFiles(superseded, catalog, CatalogChange::drops);
        progress.pause(() -> {
            if (!overwrite.allows(terminal, out.toString(), losses, OverwriteConfirmation.KEEP_RELEASES)) {
                throw new CancellationException();
            }
        });
    }

    private void report(CatalogWriter.Outcome outcome) {
        if (!outcome.removed().isEmpty()) {
            terminal.note("Removed from an earlier build: " + UntrustedTextFormatter.list(outcome.removed(), 10));
        }
        if (!outcome.foreign().isEmpty()) {
            terminal.warn(out + " also contains " + UntrustedTextFormatter.list(outcome.foreign(), 5)
                    + "; every file there is read as part of the catalog, unless .indexignore lists it");
        }
    }
}
