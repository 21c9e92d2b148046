package dev.jolm.cli.catalog;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.RegistryBundleReader;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.engine.check.CatalogChecker;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.check.report.TextReportFormatter;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs the rules of {@code jolm check} on SOURCE arguments, for that command and for a strict push. */
record SourceChecker(Terminal terminal, CatalogInputOptions sourceOptions) {
    CheckReport check(
            List<String> sources, LocalCatalogLoader.Options options, CatalogChecker.Settings settings, boolean pull) {
        var check = new CatalogChecker(settings);
        try (DiskSpool spool = DiskSpool.temporary()) {
            CatalogLoadResult loaded = sourceOptions
                    .inliningImages()
                    .inspect(terminal, sources, options.withObserver(check), spool)
                    .strict();
            try (ProgressIndicator progress = terminal.progress("Checking packages")) {
                return check.finish(
                        loaded, new RegistryBundleReader(sourceOptions.registries(), spool), pull, progress::update);
            }
        }
    }

    /** Whether a strict push may go on. The findings are printed on stderr. */
    boolean allowsPush(List<String> sources, LocalCatalogLoader.Options options) {
        CheckReport report = check(
                sources,
                options,
                new CatalogChecker.Settings(Optional.empty(), Set.of(), FindingSeverity.WARNING),
                false);
        if (!report.findings().isEmpty()) {
            TextReportFormatter.lines(report).forEach(terminal::note);
        }
        if (!report.passed()) {
            terminal.error("nothing was pushed because --strict is set and 'jolm check' finds errors");
        }
        return report.passed();
    }
}
