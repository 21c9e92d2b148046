package dev.jolm.catalog;

import java.util.Collection;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The upgrade graphs and properties of a set of packages, by name. Large content stays on disk. */
public record Catalog(SortedMap<String, CatalogPackage> packages) {
    public static Catalog of(Collection<CatalogPackage> packages) {
        SortedMap<String, CatalogPackage> byName = new TreeMap<>();
        packages.forEach(found -> byName.put(found.name(), found));
        return new Catalog(Collections.unmodifiableSortedMap(byName));
    }

    public Optional<CatalogPackage> find(String packageName) {
        return Optional.ofNullable(packages.get(packageName));
    }
}
