package dev.jolm.cli.catalog;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.RelatedImageCollector;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.ChannelFilterOption;
import dev.jolm.cli.options.ImageSourceUnpacker;
import dev.jolm.cli.options.PackageFilterOption;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.RegistryCredentials;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "images", description = "List the images to mirror for a catalog, sorted, one per line.")
final class CatalogImagesCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--pull",
            description = "Pull bundles that have no related images in the catalog, and list their images too.")
    boolean pull;

    @Mixin
    PackageFilterOption filter;

    @Mixin
    ChannelFilterOption channels;

    @Mixin
    OutputFormatOption output;

    @Mixin
    CatalogInputOptions sourceOptions;

    CatalogImagesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (DiskSpool spool = DiskSpool.temporary()) {
            Catalog catalog = sourceOptions
                    .load(terminal, sources, filter.options(), spool)
                    .catalog();
            Set<String> images = new TreeSet<>();
            sources.stream()
                    .filter(ImageSourceUnpacker::isImage)
                    .map(source -> RegistryOptions.reference(source).toString())
                    .forEach(images::add);
            List<Bundle> withoutImages = new ArrayList<>();
            for (Bundle bundle : bundles(catalog)) {
                Set<String> own = RelatedImageCollector.of(bundle);
                if (own.equals(Set.of(bundle.image()))) {
                    withoutImages.add(bundle);
                }
                images.addAll(own);
            }
            if (pull) {
                images.addAll(pulledFrom(withoutImages));
            } else if (!withoutImages.isEmpty()) {
                terminal.warn("the list is incomplete because the catalog has no related images for "
                        + UntrustedTextFormatter.list(
                                withoutImages.stream().map(Bundle::name).toList(), 3)
                        + "; add --pull to read them from the bundles");
            }
            output.print(terminal, images, () -> images.forEach(terminal::print));
            return ExitCode.DONE;
        }
    }

    private List<String> pulledFrom(List<Bundle> bundles) {
        ImageClient registries = sourceOptions.registries().images();
        RegistryCredentials credentials = RegistryOptions.userCredentials();
        var started = new AtomicInteger();
        try (ProgressIndicator progress = terminal.progress("Pulling bundles")) {
            return ParallelParser.map(bundles, bundle -> {
                        progress.update("Pulling bundle " + started.incrementAndGet() + " of " + bundles.size() + ": "
                                + bundle.image());
                        CsvSpec csv = registries
                                .bundle(RegistryOptions.reference(bundle.image()), credentials)
                                .manifests()
                                .csv()
                                .spec();
                        return RelatedImageCollector.of(
                                csv, "", complaint -> terminal.warn(bundle.name() + ": " + complaint));
                    })
                    .stream()
                    .flatMap(List::stream)
                    .map(CsvSpec.RelatedImage::image)
                    .toList();
        }
    }

    private List<Bundle> bundles(Catalog catalog) {
        return channels.choose(catalog, filter).stream()
                .flatMap(chosen -> chosen.channel().entries().stream()
                        .flatMap(entry -> chosen.owner().bundle(entry.name()).stream()))
                .distinct()
                .toList();
    }
}
