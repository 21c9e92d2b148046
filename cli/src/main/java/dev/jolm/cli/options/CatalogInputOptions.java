package dev.jolm.cli.options;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The mixin of every command that takes a SOURCE. */
public final class CatalogInputOptions {
    /** The help text for a SOURCE parameter. */
    public static final String DESCRIPTION =
            "A bundle, a package directory, a tree of packages, a file-based catalog, a template, or a bundle or catalog image.";

    private static final int PROBLEMS_SHOWN = 5;

    @Option(
            names = "--channel-mode",
            paramLabel = "MODE",
            converter = ModeConverter.class,
            description =
                    "How to build upgrade edges when no ci.yaml specifies it: replaces, semver or semver-skippatch."
                            + " Default: replaces if a CSV in the package sets replaces or skips, otherwise semver.")
    UpgradeGraphMode mode = UpgradeGraphMode.AUTO;

    private boolean inlineImages;

    @Mixin
    public RegistryOptions registries;

    public RegistryOptions registries() {
        return registries;
    }

    static final class ModeConverter implements ITypeConverter<UpgradeGraphMode> {
        @Override
        public UpgradeGraphMode convert(String text) {
            try {
                return UpgradeGraphMode.parse(text);
            } catch (InputException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    /**
     * Reads every package, showing progress, and reports the first few problems on stderr.
     *
     * @throws InputException if no package is usable
     */
    public CatalogLoadResult load(Terminal terminal, List<String> sources, DiskSpool spool) {
        return load(terminal, sources, LocalCatalogLoader.Options.DEFAULT, spool);
    }

    /**
     * Like {@link #load(Terminal, List, DiskSpool)}, but reads only {@code packages} and their possible dependencies;
     * empty means all.
     */
    public CatalogLoadResult load(
            Terminal terminal, List<String> sources, Collection<String> packages, DiskSpool spool) {
        return load(terminal, sources, LocalCatalogLoader.Options.DEFAULT.withDependenciesOf(packages), spool);
    }

    public CatalogLoadResult load(
            Terminal terminal, List<String> sources, LocalCatalogLoader.Options options, DiskSpool spool) {
        CatalogLoadResult loaded = LocalCatalogLoader.usable(inspect(terminal, sources, options, spool), options);
        report(terminal, loaded.problems());
        return loaded;
    }

    /** Reads only the valid packages, for publishing, and reports every problem. */
    public CatalogLoadResult loadValid(
            Terminal terminal, List<String> sources, LocalCatalogLoader.Options options, DiskSpool spool) {
        CatalogLoadResult loaded =
                LocalCatalogLoader.usable(CatalogWriter.validPart(inspect(terminal, sources, options, spool)), options);
        loaded.problems().forEach(problem -> report(terminal, problem));
        return loaded;
    }

    /**
     * Embeds the manifests of bundles that come from images, because the manager lacks the user's registry credentials.
     */
    public CatalogInputOptions inliningImages() {
        var copy = new CatalogInputOptions();
        copy.mode = mode;
        copy.registries = registries;
        copy.inlineImages = true;
        return copy;
    }

    /** Reports the first few problems. */
    public static void report(Terminal terminal, List<CatalogProblem> problems) {
        List<CatalogProblem> worstFirst = problems.stream()
                .sorted(Comparator.comparing(CatalogProblem::level))
                .toList();
        worstFirst.stream().limit(PROBLEMS_SHOWN).forEach(problem -> report(terminal, problem));
        if (worstFirst.size() > PROBLEMS_SHOWN) {
            terminal.note("... and " + (worstFirst.size() - PROBLEMS_SHOWN)
                    + " more; 'jolm catalog validate' lists them all.");
        }
    }

    /** Reads the sources, showing progress, and leaves reporting problems to the caller. */
    public CatalogLoadResult inspect(
            Terminal terminal, List<String> sources, LocalCatalogLoader.Options options, DiskSpool spool) {
        try (ProgressIndicator progress = terminal.progress("Reading " + UntrustedTextFormatter.list(sources, 3));
                var images = new ImageSourceUnpacker(registries, progress::update)) {
            CatalogLoadResult loaded = LocalCatalogLoader.inspect(
                    sources.stream().map(images::source).toList(),
                    options.withMode(mode).withImages(images::unpack, inlineImages),
                    spool,
                    progress::update);
            images.reportSignatures(terminal);
            return loaded;
        }
    }

    /** The command skips what is invalid and continues, so even an error is printed as a warning. */
    static void report(Terminal terminal, CatalogProblem problem) {
        terminal.warn(UntrustedTextFormatter.oneLine((problem.isError() ? "not usable: " : "") + problem));
    }
}
