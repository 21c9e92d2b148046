package dev.jolm.bench;

import dev.jolm.bench.GeneratedCatalog.Release;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.List;

/** Generated releases in a registry, with a catalog image of their packages. */
record PublishedOperators(List<Release> releases, String catalogImage) {
    static PublishedOperators push(LocalRegistry registry, List<Release> releases) {
        String catalog = GeneratedCatalog.text(
                releases.stream().mapToInt(Release::operator),
                release -> releases.contains(release)
                        ? registry.push(
                                release.packageName() + ":" + release.version(),
                                TestImage.bundle(GeneratedCatalog.manifests(release)))
                        : registry.address() + "/never-pulled:" + release.name());
        return new PublishedOperators(
                releases, registry.push("catalog:" + releases.get(0).packageName(), TestImage.catalog(catalog)));
    }

    void installIn(BenchmarkNamespace namespace) {
        namespace.createCatalogSource(BenchmarkNamespace.CATALOG, catalogImage);
        namespace.createOperatorGroup(namespace.name());
        releases.forEach(release -> namespace.subscribe(release, namespace.name()));
    }
}
