package dev.jolm.client.install;

import static dev.jolm.client.install.Catalogs.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.Gvk;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubscriptionRequestTest {
    private static final Gvk TABLE = Gvk.of("example.com/v1", "Table");
    private static final Catalog CATALOG = Catalogs.of(
            release("app", "1.0.0", Set.of(), BundleProperty.requires(TABLE)),
            release("app", "1.1.0", Set.of(), BundleProperty.requiresPackage("cache", ">=1.0.0")),
            release("cache", "1.0.0", Set.of()),
            release("db", "1.0.0", Set.of(), BundleProperty.provides(TABLE)));
    private static final CatalogPackage APP = CATALOG.find("app").orElseThrow();

    @Test
    void choosesThePackageThatNoOtherNeeds() {
        assertThat(SubscriptionRequest.choosePackage(CATALOG, "", "tree")).isSameAs(APP);
    }

    @Test
    void listsThePackagesIfSeveralCouldBeMeant() {
        Catalog two = Catalogs.of(release("a", "1.0.0", Set.of()), release("b", "1.0.0", Set.of()));

        assertThatThrownBy(() -> SubscriptionRequest.choosePackage(two, "", "tree"))
                .hasMessage("tree has 2 packages; specify one after it: a, b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.0.0", "v1.0.0", "1.0", "app.v1.0.0"})
    void findsTheStartingReleaseByVersionOrName(String from) {
        assertThat(SubscriptionRequest.of(Catalogs.KEY, APP, "", from))
                .isEqualTo(new SubscriptionRequest(Catalogs.KEY, "app", "stable", "app.v1.0.0"));
    }

    @Test
    void leavesTheDefaultChannelOnlyIfItLacksTheStartingRelease() {
        var channels = new TreeMap<>(APP.channels());
        channels.put("tip", new Channel("tip", List.of(new Channel.Entry("app.v1.1.0", "", List.of(), "")), ""));
        var app = new CatalogPackage("app", "tip", channels, APP.bundles(), "", APP.display());

        assertThat(SubscriptionRequest.of(Catalogs.KEY, app, "", "1.1.0").channel())
                .isEqualTo("tip");
        assertThat(SubscriptionRequest.of(Catalogs.KEY, app, "", "1.0.0").channel())
                .isEqualTo("stable");
        assertThatThrownBy(() -> SubscriptionRequest.of(Catalogs.KEY, app, "tip", "1.0.0"))
                .hasMessage("channel tip of package app has no release 1.0.0; choose one of 1.1.0");
    }

    @Test
    void correctsMistypedNames() {
        assertThatThrownBy(() -> SubscriptionRequest.choosePackage(CATALOG, "cahce", "tree"))
                .hasMessageEndingWith("did you mean cache?");
        assertThatThrownBy(() -> SubscriptionRequest.of(Catalogs.KEY, APP, "stabel", ""))
                .hasMessageEndingWith("did you mean stable?");
    }
}
