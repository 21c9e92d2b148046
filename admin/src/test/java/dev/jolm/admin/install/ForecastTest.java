package dev.jolm.admin.install;

import static dev.jolm.admin.install.Catalogs.release;
import static dev.jolm.model.api.InstallMode.AllNamespaces;
import static dev.jolm.model.api.InstallMode.MultiNamespace;
import static dev.jolm.model.api.InstallMode.OwnNamespace;
import static dev.jolm.model.api.InstallMode.SingleNamespace;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Property;
import dev.jolm.model.api.InstallMode;
import dev.jolm.resolver.Outcome;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForecastTest {
    private static final Set<InstallMode> ANY = EnumSet.allOf(InstallMode.class);
    private static final Property NEEDS_DB = Property.requiresPackage("db", ">=1.0.0");

    @ParameterizedTest
    @EnumSource
    void takesTheOnlyModeWithTargetsThatAskForIt(InstallMode mode) {
        Placement placement =
                forecast("", release("app", "1.0.0", Set.of(mode))).placement();

        assertThat(placement.mode()).isEqualTo(mode);
        assertThat(InstallMode.needed("ns", placement.targets().isEmpty() ? List.of("") : placement.targets()))
                .containsExactly(mode);
    }

    @Test
    void prefersAllNamespaces() {
        assertThat(forecast("", release("app", "1.0.0", ANY)).placement().mode())
                .isEqualTo(AllNamespaces);
    }

    @Test
    void takesAModeThatDependenciesSupportToo() {
        Forecast forecast =
                forecast("", release("app", "1.0.0", ANY, NEEDS_DB), release("db", "1.0.0", Set.of(SingleNamespace)));

        assertThat(forecast.placement().mode()).isEqualTo(SingleNamespace);
        assertThat(forecast.isFeasible()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "app.v1.0.0"})
    void takesTheModeThatReachesTheNewestRelease(String start) {
        Forecast forecast =
                forecast(start, release("app", "1.0.0", ANY), release("app", "2.0.0", Set.of(OwnNamespace)));

        assertThat(forecast.placement().mode()).isEqualTo(OwnNamespace);
    }

    @Test
    void explainsAFailureInAModeThatTheReleaseSupports() {
        Forecast forecast = forecast("", release("app", "1.0.0", Set.of(MultiNamespace), NEEDS_DB));

        assertThat(forecast.outcome())
                .isInstanceOfSatisfying(
                        Outcome.Failed.class,
                        failure -> assertThat(failure.message())
                                .contains("requires package db")
                                .doesNotContain("AllNamespaces"));
    }

    private static Forecast forecast(String start, Bundle... releases) {
        return Forecast.of(Catalogs.of(releases), new Wish(Catalogs.KEY, "app", "stable", start), "ns");
    }
}
