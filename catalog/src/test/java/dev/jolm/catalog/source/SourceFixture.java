package dev.jolm.catalog.source;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.Fixtures;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A folder to write sources to, and the means to read them. */
abstract class SourceFixture {
    @TempDir
    Path tree;

    @AutoClose
    final DiskSpool spool = DiskSpool.temporary();

    LocalCatalogLoader.Options options = LocalCatalogLoader.Options.DEFAULT;

    CatalogLoadResult read(Path... paths) {
        return LocalCatalogLoader.read(paths.length == 0 ? List.of(tree) : List.of(paths), options, spool, step -> {});
    }

    Path bundle(String version, String... spec) {
        return Fixtures.bundle(tree, "a", version, spec);
    }

    Path write(String path, String content) {
        return Fixtures.write(tree.resolve(path), content);
    }

    static List<String> stable(CatalogLoadResult loaded) {
        return Fixtures.edges(loaded, "a", "stable");
    }

    static String defaultChannel(CatalogLoadResult loaded) {
        return loaded.catalog().find("a").orElseThrow().defaultChannel();
    }
}
