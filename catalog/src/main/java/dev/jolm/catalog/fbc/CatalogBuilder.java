package dev.jolm.catalog.fbc;

import dev.jolm.api.InterruptChecks;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Assembles a catalog from parts of any input format, keeping only the valid packages. */
public final class CatalogBuilder {
    private final SortedMap<String, List<CatalogFragment>> partsByPackage = new TreeMap<>();

    public void add(List<CatalogFragment> catalogFragments) {
        catalogFragments.forEach(catalogFragment -> partsByPackage
                .computeIfAbsent(catalogFragment.packageName(), unused -> new ArrayList<>())
                .add(catalogFragment));
    }

    public CatalogLoadResult build() {
        List<CatalogPackage> packages = new ArrayList<>();
        List<CatalogProblem> problems = new ArrayList<>();
        List<CatalogLoadResult.CustomBlob> customBlobs = new ArrayList<>();
        partsByPackage.forEach((name, catalogFragments) -> {
            InterruptChecks.check();
            List<CatalogFragment.Reported> reported = select(catalogFragments, CatalogFragment.Reported.class);
            reported.forEach(part -> problems.add(part.problem()));
            select(catalogFragments, CatalogFragment.Custom.class).forEach(part -> customBlobs.add(part.blob()));
            // If a part is missing, cross-checks would only report consequences of that error.
            if (reported.stream().noneMatch(CatalogFragment.Reported::fatal)) {
                new FbcPackageAssembler(name, catalogFragments)
                        .assemble(problems::add)
                        .ifPresent(packages::add);
            }
        });
        return new CatalogLoadResult(
                Catalog.of(packages),
                problems.stream().distinct().sorted(CatalogProblem.ORDER).toList(),
                List.copyOf(customBlobs));
    }

    public static <T extends CatalogFragment> List<T> select(List<CatalogFragment> catalogFragments, Class<T> type) {
        return catalogFragments.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }
}
