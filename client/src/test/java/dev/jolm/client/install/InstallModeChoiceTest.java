package dev.jolm.client.install;

import static dev.jolm.api.v0.InstallMode.AllNamespaces;
import static dev.jolm.api.v0.InstallMode.MultiNamespace;
import static dev.jolm.api.v0.InstallMode.OwnNamespace;
import static dev.jolm.api.v0.InstallMode.SingleNamespace;
import static dev.jolm.client.install.Catalogs.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstallModeChoiceTest {
    private static final Set<InstallMode> ANY = EnumSet.allOf(InstallMode.class);
    private static final BundleProperty NEEDS_DB = BundleProperty.requiresPackage("db", ">=1.0.0");

    @ParameterizedTest
    @EnumSource
    void takesTheOnlyModeWithTargetsThatAskForIt(InstallMode mode) {
        DefaultOperatorGroup operatorGroup =
                forecast("", release("app", "1.0.0", Set.of(mode))).placement();

        assertThat(operatorGroup.mode()).isEqualTo(mode);
        assertThat(InstallMode.needed("ns", operatorGroup.targets().isEmpty() ? List.of("") : operatorGroup.targets()))
                .containsExactly(mode);
    }

    @Test
    void prefersAllNamespaces() {
        assertThat(forecast("", release("app", "1.0.0", ANY)).placement().mode())
                .isEqualTo(AllNamespaces);
    }

    @Test
    void takesAModeThatDependenciesSupportToo() {
        InstallModeChoice modeChoice =
                forecast("", release("app", "1.0.0", ANY, NEEDS_DB), release("db", "1.0.0", Set.of(SingleNamespace)));

        assertThat(modeChoice.placement().mode()).isEqualTo(SingleNamespace);
        assertThat(modeChoice.isFeasible()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "app.v1.0.0"})
    void takesTheModeThatReachesTheNewestRelease(String start) {
        InstallModeChoice modeChoice =
                forecast(start, release("app", "1.0.0", ANY), release("app", "2.0.0", Set.of(OwnNamespace)));

        assertThat(modeChoice.placement().mode()).isEqualTo(OwnNamespace);
    }

    @Test
    void explainsAFailureInAModeThatTheReleaseSupports() {
        InstallModeChoice modeChoice = forecast("", release("app", "1.0.0", Set.of(MultiNamespace), NEEDS_DB));

        assertThat(modeChoice.outcome())
                .isInstanceOfSatisfying(
                        GroupResolutionOutcome.Failed.class,
                        failure -> assertThat(failure.message())
                                .contains("requires package db")
                                .doesNotContain("AllNamespaces"));
    }

    private static InstallModeChoice forecast(String start, Bundle... releases) {
        return InstallModeChoice.of(
                Catalogs.of(releases), new SubscriptionRequest(Catalogs.KEY, "app", "stable", start), "ns");
    }
}
