package dev.jolm.cli.catalog;

import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.source.Sources;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The mixin that narrows a command to some packages. */
public final class PackageFilter {
    @Option(
            names = {"-p", "--package"},
            paramLabel = "NAME",
            split = ",",
            description = "Only this package; may be repeated.")
    List<String> packages = new ArrayList<>();

    @Option(
            names = "--with-dependencies",
            description = "With --package, also the packages that may provide what it requires.")
    boolean dependencies;

    public Sources.Options options() {
        return dependencies
                ? Sources.Options.DEFAULT.withDependenciesOf(packages)
                : Sources.Options.DEFAULT.only(packages);
    }

    /** Whether a package was read only for the sake of another. */
    boolean isDependency(CatalogPackage found) {
        return !packages.isEmpty() && !packages.contains(found.name());
    }
}
