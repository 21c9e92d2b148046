package dev.jolm.cli.catalog;

import dev.jolm.api.InputException;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import dev.jolm.catalog.source.LocalCatalogInput;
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
import java.util.function.Function;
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
            // With 2..*, picocli would refuse an option between a SOURCE and the IMAGE.
            arity = "1..*",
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
        if (arguments.size() < 2) {
            throw new InputException(
                    "a SOURCE or the IMAGE is missing", "name the sources, and then the image to push");
        }
        var target = new ImagePusher(image(), sourceOptions.registries, signing);
        BundleImageTemplate bundleImages =
                imageTemplate == null ? BundleImageTemplate.NONE : BundleImageTemplate.parse(imageTemplate);
        List<String> sources = arguments.subList(0, arguments.size() - 1);
        Predicate<String> isTarget = source -> ImageSourceUnpacker.isImage(source)
                && RegistryOptions.reference(source).equals(RegistryOptions.reference(image()));
        if (sources.stream().noneMatch(isTarget)) {
            return push(
                    sources,
                    target,
                    bundleImages,
                    losses -> overwrite.allowsPush(
                            terminal, image(), sourceOptions.registries, losses, OverwriteConfirmation.KEEP_RELEASES));
        }
        // Looked up before it is read as a source, so that no push in between is lost, even with --yes.
        try (var tag = new PublishedTag(image(), sourceOptions.registries, terminal)) {
            boolean startsEmpty = !tag.exists() && !sources.stream().allMatch(isTarget);
            if (startsEmpty) {
                terminal.note(image() + " does not exist yet, so this starts a new catalog.");
            }
            return push(
                    startsEmpty ? sources.stream().filter(isTarget.negate()).toList() : sources,
                    target,
                    bundleImages,
                    losses -> overwrite.allowsPush(terminal, image(), tag, losses, "change --package or the sources"));
        }
    }

    private String image() {
        return arguments.get(arguments.size() - 1);
    }

    /** @param confirms decides on the losses that a function finds in what the tag holds */
    private int push(
            List<String> sources,
            ImagePusher target,
            BundleImageTemplate bundleImages,
            Predicate<Function<LocalCatalogInput, List<String>>> confirms) {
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
            if (!confirms.test(
                    held -> OverwriteLosses.ofCatalogImage(held, writer.asWritten(loaded), scratch.path()))) {
                return ExitCode.FAILED;
            }
            target.push(
                    ImageBuildInput.ofCatalog(scratch.path()),
                    CatalogStatistics.of(loaded).content(),
                    terminal);
            return ExitCode.DONE;
        }
    }
}
