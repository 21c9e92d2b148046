package dev.jolm.cli.catalog;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.bundle.RelatedImages;
import dev.jolm.catalog.files.Parallel;
import dev.jolm.cli.Exit;
import dev.jolm.cli.RegistryOptions;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Progress;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Text;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.registry.oci.Credentials;
import dev.jolm.registry.oci.Images;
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

@Command(name = "images", description = "List the images to mirror for a catalog, sorted, one on each line.")
final class ImagesCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--pull",
            description = "Pull the bundles for which the catalog names no related images, and add theirs.")
    boolean pull;

    @Mixin
    PackageFilter filter;

    @Mixin
    ChannelFilter channels;

    @Mixin
    OutputOption output;

    @Mixin
    SourceOptions sourceOptions;

    ImagesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (Spool spool = Spool.temporary()) {
            Catalog catalog = sourceOptions
                    .load(terminal, sources, filter.options(), spool)
                    .catalog();
            Set<String> images = new TreeSet<>();
            sources.stream()
                    .filter(ImageSources::isImage)
                    .map(source -> RegistryOptions.reference(source).toString())
                    .forEach(images::add);
            List<Bundle> untold = new ArrayList<>();
            for (Bundle bundle : bundles(catalog)) {
                Set<String> own = RelatedImages.of(bundle);
                if (own.equals(Set.of(bundle.image()))) {
                    untold.add(bundle);
                }
                images.addAll(own);
            }
            if (pull) {
                images.addAll(pulledFrom(untold));
            } else if (!untold.isEmpty()) {
                terminal.warn("the list is incomplete, as the catalog names no related images for "
                        + Text.list(untold.stream().map(Bundle::name).toList(), 3)
                        + "; add --pull to read them from the bundles");
            }
            output.print(terminal, images, () -> images.forEach(terminal::print));
            return Exit.DONE;
        }
    }

    private List<String> pulledFrom(List<Bundle> bundles) {
        Images registries = sourceOptions.registries().images();
        Credentials credentials = RegistryOptions.userCredentials();
        var started = new AtomicInteger();
        try (Progress progress = terminal.progress("Pulling bundles")) {
            return Parallel.map(bundles, bundle -> {
                        progress.update("Pulling bundle " + started.incrementAndGet() + " of " + bundles.size() + ": "
                                + bundle.image());
                        CsvSpec csv = registries
                                .bundle(RegistryOptions.reference(bundle.image()), credentials)
                                .manifests()
                                .csv()
                                .spec();
                        return RelatedImages.of(csv, "", complaint -> terminal.warn(bundle.name() + ": " + complaint));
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
