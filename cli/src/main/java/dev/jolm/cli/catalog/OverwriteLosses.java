package dev.jolm.cli.catalog;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.diff.CatalogChange;
import dev.jolm.catalog.diff.CatalogDiff;
import dev.jolm.catalog.fbc.CatalogBuilder;
import dev.jolm.catalog.fbc.FbcObjectParser;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.registry.oci.ImageBuildInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists what would be lost if a catalog or bundle were replaced. What cannot be read counts as lost. */
final class OverwriteLosses {
    private OverwriteLosses() {}

    /** For a catalog that was written to {@code directory}, and is to be pushed over an image. */
    static List<String> ofCatalogImage(LocalCatalogInput held, CatalogLoadResult catalog, Path directory) {
        if (!held.isCatalog()) {
            return List.of("- the bundle that it holds, which a catalog would replace");
        }
        List<PathWithDisplayName> differing =
                FileBasedCatalogReader.files(new PathWithDisplayName(held.path(), "/configs")).stream()
                        .filter(file -> !sameContent(
                                file.path(), directory.resolve(held.path().relativize(file.path()))))
                        .toList();
        return ofCatalogFiles(differing, catalog, CatalogChange::isDestructive);
    }

    /** For some files of the old catalog. A file that stays the same need not be read. */
    static List<String> ofCatalogFiles(
            List<PathWithDisplayName> files, CatalogLoadResult catalog, Predicate<CatalogChange> counts) {
        try (DiskSpool spool = DiskSpool.temporary()) {
            var blobs = new FbcObjectParser(spool);
            var builder = new CatalogBuilder();
            ParallelParser.map(files, file -> FileBasedCatalogReader.read(file, blobs::read))
                    .forEach(builder::add);
            CatalogLoadResult old = builder.build();
            return Stream.concat(
                            CatalogDiff.unreadable(old).stream().map(problem -> unreadable(problem.toString())),
                            CatalogDiff.of(old, catalog).stream()
                                    .filter(counts)
                                    .flatMap(change -> change.lines().stream()))
                    .toList();
        } catch (InputException e) {
            return List.of(unreadable(String.valueOf(e.getMessage())));
        }
    }

    /** For a bundle that is to be pushed over an image. Its tests do not reach a cluster, so they may change. */
    static List<String> ofBundleImage(LocalCatalogInput held, ImageBuildInput bundle) {
        if (held.isCatalog()) {
            return List.of("- the catalog that it holds, which a bundle would replace");
        }
        SortedMap<String, Path> old;
        try {
            old = ImageBuildInput.ofBundle(held.path()).files();
        } catch (InputException e) {
            return List.of(unreadable(
                    String.valueOf(e.getMessage()).replace(held.path().toString(), "")));
        }
        List<String> lines = new ArrayList<>();
        old.forEach((name, file) -> {
            Path replacement = bundle.files().get(name);
            if (replacement == null || !sameContent(file, replacement)) {
                lines.add((replacement == null ? "- " : "~ ") + name);
            }
        });
        bundle.files().keySet().stream()
                .filter(name -> !old.containsKey(name) && !name.startsWith("tests/"))
                .forEach(name -> lines.add("+ " + name));
        return lines;
    }

    static String unreadable(String cause) {
        return "? content that cannot be read: " + UntrustedTextFormatter.oneLine(cause);
    }

    private static boolean sameContent(Path one, Path other) {
        try {
            return Files.isRegularFile(other) && Files.mismatch(one, other) < 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
