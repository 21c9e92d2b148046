package dev.jolm.client.uninstall;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.installed.InstalledOperatorDependencyGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstalledOperatorDependencyGraphTest {
    private static final Gvk DB = new Gvk("example.com", "v1", "Db");
    private static final String ALL = "";

    private final List<Subscription> subscriptions = new ArrayList<>();
    private final List<ClusterServiceVersion> csvs = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"'', true", "'shop,team', true", "team, false"})
    void anOperatorElsewhereDependsOnlyOnOneThatServesItsNamespace(String targets, boolean broken) {
        install("team/db", targets, false, BundleProperty.provides(DB));
        install("shop/app", "shop", false, BundleProperty.requires(DB));

        assertThat(needs().brokenWithout(named("db")))
                .isEqualTo(broken ? List.of("app in namespace shop needs db for API Db.v1.example.com") : List.of());
    }

    @Test
    void anotherProviderFreesTheFirst() {
        install("team/db", "team", false, BundleProperty.provides(DB));
        install("global/other-db", ALL, false, BundleProperty.provides(DB));
        install("team/app", "team", false, BundleProperty.requires(DB));

        assertThat(needs().brokenWithout(named("db"))).isEmpty();
        assertThat(needs().brokenWithout(named("db", "other-db"))).hasSize(1);
    }

    @Test
    void operatorsThatNeedEachOtherGoTogether() {
        install("team/a", ALL, false, BundleProperty.requiresPackage("b", ">=1.0.0"));
        install("team/b", ALL, false, BundleProperty.requiresPackage("a", ">=1.0.0"));

        assertThat(needs().brokenWithout(named("a"))).hasSize(1);
        assertThat(needs().brokenWithout(named("a", "b"))).isEmpty();
    }

    @Test
    void orphansAreItsOwnDependenciesThatNothingElseNeeds() {
        install("team/app", ALL, false, needs("db"), needs("shared"), needs("chosen"));
        install("team/db", ALL, true, needs("disk"));
        install("team/disk", ALL, true);
        install("team/shared", ALL, true, needs("below-shared"));
        install("team/below-shared", ALL, true);
        install("team/chosen", ALL, false);
        install("team/stray", ALL, true);
        install("shop/other", "shop", false, needs("shared"));

        assertThat(needs().orphansOf(named("app"), orphan -> false))
                .map(InstalledOperator::name)
                .containsExactly("db", "disk");
        assertThat(needs().orphansOf(named("app"), orphan -> orphan.name().equals("db")))
                .isEmpty();
    }

    private static BundleProperty needs(String packageName) {
        return BundleProperty.requiresPackage(packageName, ">=1.0.0");
    }

    private InstalledOperatorDependencyGraph needs() {
        return new InstalledOperatorDependencyGraph(InstalledOperator.among(subscriptions, csvs));
    }

    private List<InstalledOperator> named(String... names) {
        return Stream.of(names)
                .map(name -> InstalledOperator.named(InstalledOperator.among(subscriptions, csvs), name)
                        .orElseThrow())
                .toList();
    }

    private void install(String place, String targets, boolean dependency, BundleProperty... properties) {
        ObjectKey key = ObjectKey.parse(place);
        ObjectNode subscription = Subscription.TYPE.newObject(key.namespace(), key.name());
        subscription.putObject("spec").put("name", key.name());
        if (dependency) {
            subscription.withObject("/metadata/annotations").put(Labels.GENERATED_BY, "install-1");
        }
        subscriptions.add(Subscription.of(subscription));
        ObjectNode csv = ClusterServiceVersion.TYPE.newObject(key.namespace(), key.name() + ".v1");
        csv.putObject("spec").put("version", "1.0.0");
        csv.withObject("/metadata/annotations")
                .put(Labels.TARGET_NAMESPACES, targets)
                .put(
                        Labels.PROPERTIES,
                        CsvPropertiesAnnotation.write(Stream.concat(
                                        Stream.of(BundleProperty.ofPackage(key.name(), "1.0.0")), Stream.of(properties))
                                .toList()));
        csvs.add(ClusterServiceVersion.of(csv));
    }
}
