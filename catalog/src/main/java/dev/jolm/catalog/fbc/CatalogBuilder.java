package dev.jolm.catalog.fbc;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Assembles a catalog from parts of any input format, keeping only the valid packages. */
public final class CatalogBuilder {
    private final SortedMap<String, List<Part>> partsByPackage = new TreeMap<>();

    public void add(List<Part> parts) {
        parts.forEach(part -> partsByPackage
                .computeIfAbsent(part.packageName(), unused -> new ArrayList<>())
                .add(part));
    }

    public LoadedCatalog build() {
        List<CatalogPackage> packages = new ArrayList<>();
        List<Problem> problems = new ArrayList<>();
        List<LoadedCatalog.CustomBlob> customBlobs = new ArrayList<>();
        partsByPackage.forEach((name, parts) -> {
            List<Part.Reported> reported = select(parts, Part.Reported.class);
            reported.forEach(part -> problems.add(part.problem()));
            select(parts, Part.Custom.class).forEach(part -> customBlobs.add(part.blob()));
            // If a part is missing, cross-checks would only report consequences of that error.
            if (reported.stream().noneMatch(Part.Reported::fatal)) {
                new PackageAssembly(name, parts).assemble(problems::add).ifPresent(packages::add);
            }
        });
        return new LoadedCatalog(
                Catalog.of(packages),
                problems.stream().distinct().sorted(Problem.ORDER).toList(),
                List.copyOf(customBlobs));
    }

    static <T extends Part> List<T> select(List<Part> parts, Class<T> type) {
        return parts.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
