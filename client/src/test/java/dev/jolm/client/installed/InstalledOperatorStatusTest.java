package dev.jolm.client.installed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.health.OperatorHealthStatus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstalledOperatorStatusTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: Ready, status: 'True', reason: Succeeded}         | Succeeded  | Healthy
            {type: Ready, status: 'False', reason: RequiresApproval} |            | NeedsApproval
            {type: Ready, status: 'False', reason: Unpacking}        |            | Installing
            {type: Ready, status: 'False', reason: WaitingForCatalog} |           | Installing
            {type: Ready, status: 'False', reason: Unpacking}        | Succeeded  | Upgrading
            {type: Ready, status: 'False', reason: PackageNotFound}  | Succeeded  | Degraded
            {type: Ready, status: 'False', reason: PackageNotFound}  |            | Failed
            {type: Ready, status: 'True'}, {type: StorageMigrationBlocked, status: 'True'} | Succeeded | Degraded
            {type: ResolutionFailed, status: 'True'}                 |            | Failed
            {type: ResolutionFailed, status: 'False'}                | Succeeded  | Healthy
            {type: Other, status: 'True'}                            | Failed     | Failed
            {type: Other, status: 'True'}                            | Installing | Installing
            {type: Other, status: 'True'}                            |            | Installing
            """)
    void healthFollowsReadyOrElseWhatUpstreamWrites(String condition, String phase, OperatorHealthStatus health) {
        List<ClusterServiceVersion> csvs = phase == null ? List.of() : List.of(csv(phase));
        assertThat(state(List.of(subscription("app.v1.0.0", condition)), csvs, true)
                        .health())
                .isEqualTo(health);
    }

    @Test
    void aWaitingUpgradeIsToldFromTheSubscriptionAlone() {
        Subscription waiting =
                subscription("app.v1.1.0", "{type: InstallPlanPending, status: 'True', reason: RequiresApproval}");
        InstalledOperatorStatus state = state(List.of(waiting), List.of(), false);

        assertThat(state.waiting())
                .isEqualTo(new InstalledOperatorStatus.Waiting("install-1", "app.v1.1.0", "1.1.0", "", ""));
        assertThat(state.version()).isEqualTo("1.0.0");
        assertThat(state.health()).isEqualTo(OperatorHealthStatus.Unknown);
    }

    @Test
    void aCsvWithoutASubscriptionStandsForItself() {
        InstalledOperatorStatus state = state(List.of(), List.of(csv("Succeeded")), true);

        assertThat(List.of(state.name(), state.subscription(), state.version()))
                .containsExactly("app.v1.0.0", "", "1.0.0");
        assertThat(state.health()).isEqualTo(OperatorHealthStatus.Healthy);
        assertThat(state.targets()).containsExactly("*");
    }

    private static InstalledOperatorStatus state(
            List<Subscription> subscriptions, List<ClusterServiceVersion> csvs, boolean seesCsvs) {
        return InstalledOperatorStatus.of(
                InstalledOperator.among(subscriptions, csvs).get(0), List.of(), seesCsvs);
    }

    private static Subscription subscription(String current, String condition) {
        return Subscription.of(Yaml.object("""
                metadata: {name: app, namespace: team}
                spec: {name: app}
                status: {installedCSV: app.v1.0.0, currentCSV: %s, installPlanRef: {name: install-1}, conditions: [%s]}
                """.formatted(current, condition)));
    }

    private static ClusterServiceVersion csv(String phase) {
        return ClusterServiceVersion.of(Yaml.object("""
                metadata: {name: app.v1.0.0, namespace: team, annotations: {olm.targetNamespaces: ""}}
                spec: {version: 1.0.0}
                status: {phase: %s}
                """.formatted(phase)));
    }
}
