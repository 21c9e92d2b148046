package dev.jolm.client.install;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small catalogs, each package with one channel {@code stable} whose releases replace one another in order. */
final class Catalogs {
    static final ObjectKey KEY = new ObjectKey("olm", "main");

    private Catalogs() {}

    static Bundle release(String name, String version, Set<InstallMode> modes, BundleProperty... more) {
        List<BundleProperty> properties = Stream.concat(
                        Stream.of(BundleProperty.ofPackage(name, version)), Stream.of(more))
                .toList();
        return new Bundle(
                name + ".v" + version,
                name,
                Version.parse(version),
                "",
                properties,
                new BundleClusterRequirements("", modes),
                "",
                () -> Bundle.Details.NONE);
    }

    static Catalog of(Bundle... releases) {
        return Catalog.of(Stream.of(releases).collect(Collectors.groupingBy(Bundle::packageName)).values().stream()
                .map(Catalogs::assemble)
                .toList());
    }

    private static CatalogPackage assemble(List<Bundle> releases) {
        List<Channel.Entry> entries = IntStream.range(0, releases.size())
                .mapToObj(i -> new Channel.Entry(
                        releases.get(i).name(),
                        i == 0 ? "" : releases.get(i - 1).name(),
                        List.of(),
                        ""))
                .toList();
        return new CatalogPackage(
                releases.get(0).packageName(),
                "stable",
                new TreeMap<>(Map.of("stable", new Channel("stable", entries, ""))),
                releases.stream().collect(Collectors.toMap(Bundle::name, bundle -> bundle)),
                "",
                () -> CatalogPackage.Display.NONE);
    }
}
