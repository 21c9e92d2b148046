package dev.jolm.cli.catalog;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.ImagePusher;
import dev.jolm.cli.options.ImageSourceUnpacker;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.SigningOptions;
import dev.jolm.cli.options.TempDirectory;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageBuildInput;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "push",
        sortOptions = false,
        customSynopsis = "jolm catalog push [OPTIONS] SOURCE... IMAGE",
        description = {
            "Push a catalog as an image, and print its digest reference.",
            "The image contains the output of 'jolm catalog build' in /configs. Identical catalogs have identical digests."
        })
final class CatalogPushCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            arity = "2..*",
            paramLabel = "SOURCE... IMAGE",
            hideParamSyntax = true,
            description = {CatalogInputOptions.DESCRIPTION, ImagePusher.DESCRIPTION})
    List<String> arguments = new ArrayList<>();

    @Option(
            names = "--image-template",
            paramLabel = "TEMPLATE",
            description =
                    "The image name for local bundles, such as 'example.com/{package}:v{version}'. These images are not pushed.")
    @Nullable
    String imageTemplate;

    @Option(
            names = "--strict",
            description = "Push nothing and exit 1 if there is any error, including those of 'jolm check'.")
    boolean strict;

    @Mixin
    OverwriteConfirmation overwrite;

    @Mixin
    PackageFilterOption filter;

    @Mixin
    CatalogInputOptions sourceOptions;

    @Mixin
    SigningOptions signing;

    CatalogPushCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var target = new ImagePusher(arguments.get(arguments.size() - 1), sourceOptions.registries, signing);
        BundleImageTemplate bundleImages =
                imageTemplate == null ? BundleImageTemplate.NONE : BundleImageTemplate.parse(imageTemplate);
        omitTargetIfNew();
        List<String> sources = arguments.subList(0, arguments.size() - 1);
        if (strict && !new SourceChecker(terminal, sourceOptions).allowsPush(sources, filter.options())) {
            return ExitCode.FAILED;
        }
        try (DiskSpool spool = DiskSpool.temporary();
                var scratch = new TempDirectory()) {
            CatalogLoadResult loaded = sourceOptions.loadValid(terminal, sources, filter.options(), spool);
            if (strict && !loaded.errors().isEmpty()) {
                terminal.error("nothing was pushed because --strict is set and the number of errors is "
                        + CatalogStatistics.of(loaded).problems());
                return ExitCode.FAILED;
            }
            var writer = new CatalogWriter(CatalogWriter.Format.json, bundleImages);
            try (ProgressIndicator progress = terminal.progress("Writing the catalog")) {
                writer.write(loaded, scratch.path(), progress::update);
            }
            if (!overwrite.allowsPush(
                    terminal,
                    arguments.get(arguments.size() - 1),
                    sourceOptions.registries,
                    held -> OverwriteLosses.ofCatalogImage(held, writer.asWritten(loaded), scratch.path()),
                    OverwriteConfirmation.KEEP_RELEASES)) {
                return ExitCode.FAILED;
            }
            target.push(
                    ImageBuildInput.ofCatalog(scratch.path()),
                    CatalogStatistics.of(loaded).content(),
                    terminal);
            return ExitCode.DONE;
        }
    }

    /** A catalog that is a source of itself starts empty, so that one command publishes the first release and the next. */
    private void omitTargetIfNew() {
        String image = arguments.get(arguments.size() - 1);
        List<String> sources = arguments.subList(0, arguments.size() - 1);
        Predicate<String> isTarget = source -> ImageSourceUnpacker.isImage(source)
                && RegistryOptions.reference(source).equals(RegistryOptions.reference(image));
        if (sources.stream().anyMatch(isTarget) && !sources.stream().allMatch(isTarget)) {
            try (var tag = new PublishedTag(image, sourceOptions.registries, terminal)) {
                if (!tag.exists()) {
                    terminal.note(image + " does not exist yet, so this starts a new catalog.");
                    sources.removeIf(isTarget);
                }
            }
        }
    }
}
