package dev.jolm.cli.options;

import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.source.LocalCatalogLoader;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The mixin that limits a command to some packages. */
public final class PackageFilterOption {
    @Option(
            names = {"-p", "--package"},
            paramLabel = "NAME",
            split = ",",
            description = "Only this package. Repeatable.")
    List<String> packages = new ArrayList<>();

    @Option(
            names = "--with-dependencies",
            description = "With --package, also include the packages that can provide its dependencies.")
    boolean dependencies;

    public LocalCatalogLoader.Options options() {
        return dependencies
                ? LocalCatalogLoader.Options.DEFAULT.withDependenciesOf(packages)
                : LocalCatalogLoader.Options.DEFAULT.only(packages);
    }

    /** Whether a package was read only as a dependency of another. */
    boolean isDependency(CatalogPackage found) {
        return !packages.isEmpty() && !packages.contains(found.name());
    }
}
