package dev.jolm.engine.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The contract on its own. The resolver's rules are tested in the planner, through Subscriptions and CSVs. */
class ResolverTest {
    private static final ObjectKey CATALOG = ObjectKey.cluster("main");

    private final List<VisibleCatalog> catalogs = List.of(VisibleCatalog.of(
            CATALOG,
            0,
            Catalog.of(List.of(
                    offer("app", BundleProperty.requiresPackage("db", ">=1.0.0")),
                    offer("db"),
                    offer("picky", BundleProperty.requiresPackage("db", ">=2.0.0"))))));

    @Test
    void itChoosesAPackageAfterItsDependencies() {
        assertThat(resolve("app", List.of()).choices())
                .extracting(choice -> choice.bundle().name())
                .containsExactly("db.v1", "app.v1");
    }

    @Test
    void whatIsInstalledMeetsADependency() {
        var db = new InstalledRelease(
                new ObjectKey("team", "db.v2"),
                "db",
                Version.parse("2.0.0"),
                List.of(),
                "",
                InstalledRelease.Progress.DONE);

        assertThat(resolve("picky", List.of(db)).choices())
                .extracting(choice -> choice.bundle().name())
                .containsExactly("picky.v1");
    }

    @Test
    void itSaysWhyThereIsNoChoice() {
        assertThat(resolve("picky", List.of()))
                .isInstanceOfSatisfying(
                        GroupResolutionOutcome.Failed.class,
                        failed -> assertThat(failed.message()).contains("picky.v1 requires", "available: 1.0.0"));
    }

    private GroupResolutionOutcome resolve(String packageName, List<InstalledRelease> installed) {
        var requirement = PackageRequirement.newest(
                new PackageRequirement.Owner("Example", packageName, Instant.EPOCH), CATALOG, packageName);
        return Resolver.resolve(new ResolutionRequest(
                        List.of(requirement), installed, catalogs, ResolutionRequest.Target.unconstrained("team")))
                .groups()
                .get(0)
                .outcome();
    }

    private static CatalogPackage offer(String name, BundleProperty... more) {
        List<BundleProperty> properties = Stream.concat(
                        Stream.of(BundleProperty.ofPackage(name, "1.0.0")), Stream.of(more))
                .toList();
        var bundle = new Bundle(
                name + ".v1", name, Version.parse("1.0.0"), "", properties, null, "", () -> Bundle.Details.NONE);
        var channel = new Channel("stable", List.of(new Channel.Entry(bundle.name(), "", List.of(), "")), "");
        return new CatalogPackage(
                name,
                "stable",
                new TreeMap<>(Map.of("stable", channel)),
                Map.of(bundle.name(), bundle),
                "",
                () -> CatalogPackage.Display.NONE);
    }
}
