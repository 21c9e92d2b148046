package dev.jolm.bench;

import dev.jolm.bench.BenchmarkCatalogGenerator.Release;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.List;

/** Generated releases in a registry, with a catalog image of their packages. */
record PublishedBenchmarkOperators(List<Release> releases, String catalogImage) {
    static PublishedBenchmarkOperators push(LocalRegistry registry, List<Release> releases) {
        String catalog = BenchmarkCatalogGenerator.text(
                releases.stream().mapToInt(Release::operator),
                release -> releases.contains(release)
                        ? registry.push(
                                release.packageName() + ":" + release.version(),
                                TestImage.bundle(BenchmarkCatalogGenerator.manifests(release)))
                        : registry.address() + "/never-pulled:" + release.name());
        return new PublishedBenchmarkOperators(
                releases, registry.push("catalog:" + releases.get(0).packageName(), TestImage.catalog(catalog)));
    }

    void installIn(BenchmarkNamespace namespace) {
        namespace.createCatalogSource(BenchmarkNamespace.CATALOG, catalogImage);
        namespace.createOperatorGroup(namespace.name());
        releases.forEach(release -> namespace.subscribe(release, namespace.name()));
    }
}
