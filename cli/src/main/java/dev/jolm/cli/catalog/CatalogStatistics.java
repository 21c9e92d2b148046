package dev.jolm.cli.catalog;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import java.util.Collection;

/** The size of a catalog, and the number of problems found in it. */
record CatalogStatistics(int packages, int channels, int bundles, int errors, int warnings) {
    static CatalogStatistics of(CatalogLoadResult loaded) {
        Collection<CatalogPackage> packages = loaded.catalog().packages().values();
        return new CatalogStatistics(
                packages.size(),
                packages.stream().mapToInt(found -> found.channels().size()).sum(),
                packages.stream().mapToInt(found -> found.bundles().size()).sum(),
                loaded.errors().size(),
                loaded.problems().size() - loaded.errors().size());
    }

    String content() {
        return count(packages, "package") + ", " + count(channels, "channel") + ", " + count(bundles, "bundle");
    }

    String problems() {
        return count(errors, "error") + ", " + count(warnings, "warning");
    }

    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
