package dev.jolm.cli.catalog;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.bundle.RelatedImages;
import dev.jolm.cli.Exit;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "images", description = "List the images to mirror for a catalog, sorted, one on each line.")
final class ImagesCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    List<String> sources = new ArrayList<>();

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
            Catalog catalog = sourceOptions.load(terminal, sources, filter.options(), spool).catalog();
            Set<String> images = new TreeSet<>();
            List<String> untold = new ArrayList<>();
            for (Bundle bundle : bundles(catalog)) {
                Set<String> own = RelatedImages.of(bundle);
                if (own.equals(Set.of(bundle.image()))) {
                    untold.add(bundle.name());
                }
                images.addAll(own);
            }
            output.print(terminal, images, () -> images.forEach(terminal::print));
            if (!untold.isEmpty()) {
                terminal.warn("the list is incomplete: the catalog names no related images for " + Text.list(untold, 3));
            }
            return Exit.DONE;
        }
    }

    private List<Bundle> bundles(Catalog catalog) {
        return channels.choose(catalog, filter).stream()
                .flatMap(chosen -> chosen.channel().entries().stream().flatMap(entry -> chosen.owner().bundle(entry.name()).stream()))
                .distinct()
                .toList();
    }
}
