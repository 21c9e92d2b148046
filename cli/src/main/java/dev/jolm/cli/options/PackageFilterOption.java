package dev.jolm.cli.options;

import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.source.LocalCatalogLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin that limits a command to some packages, or some of their versions. */
public final class PackageFilterOption {
    @Option(
            names = {"-p", "--package"},
            paramLabel = "NAME[@RANGE]",
            // A comma before an operator is inside a range.
            split = ",(?! *[<>=!~^])",
            splitSynopsisLabel = ",",
            hideParamSyntax = true,
            description = "Only this package, or only its versions in a range such as 1.2.x or '>=1.2 <2'. Repeatable.")
    List<String> packages = new ArrayList<>();

    @Option(
            names = "--with-dependencies",
            description = "With --package, also include the packages that can provide its dependencies."
                    + " A range implies this, unless you set it to false.")
    @Nullable
    Boolean dependencies;

    public LocalCatalogLoader.Options options() {
        return Objects.requireNonNullElse(dependencies, packages.stream().anyMatch(item -> item.contains("@")))
                ? LocalCatalogLoader.Options.DEFAULT.withDependenciesOf(packages)
                : LocalCatalogLoader.Options.DEFAULT.only(packages);
    }

    /** Whether a package was read only as a dependency of another. */
    boolean isDependency(CatalogPackage found) {
        Set<String> names = options().packages();
        return !names.isEmpty() && !names.contains(found.name());
    }
}
