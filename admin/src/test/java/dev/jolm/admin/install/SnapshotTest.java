package dev.jolm.admin.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.admin.install.InstallResult.Ending;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    @ParameterizedTest
    @CsvSource({
        "True, Ready, True, Ready, Succeeded, Succeeded",
        "True, Ready, True, Ready, Installing, TimedOut",
        "True, Ready, True, Ready, Failed, Failed",
        "True, Ready, False, Upgrading, Succeeded, TimedOut",
        "False, WaitingForCatalog, True, Ready, Succeeded, TimedOut",
        "False, RequiresApproval, False, Installing, Pending, RequiresApproval",
        "False, Installing, False, AReasonOfTomorrow, Pending, Failed"
    })
    void succeedsOnlyIfEverySubscriptionAndReleaseHas(
            String appStatus, String appReason, String dbStatus, String dbReason, String phase, Ending expected) {
        var snapshot = new Snapshot(
                List.of(subscription("app", appStatus, appReason, 2), subscription("db", dbStatus, dbReason, 2)),
                List.of(release("app", "Succeeded"), release("db", phase)));

        assertThat(snapshot.result().ending()).isEqualTo(expected);
    }

    @Test
    void namesTheDependencyThatFailed() {
        var snapshot = new Snapshot(
                List.of(subscription("app", "False", "Installing", 2), subscription("db", "False", "Refused", 2)),
                List.of());

        assertThat(snapshot.result().message()).isEqualTo("dependency db: the cause");
    }

    @Test
    void ignoresAConditionAboutAnEarlierSpec() {
        var snapshot =
                new Snapshot(List.of(subscription("app", "True", "Ready", 1)), List.of(release("app", "Succeeded")));

        assertThat(snapshot.result().ending()).isEqualTo(Ending.TimedOut);
    }

    private static Subscription subscription(String name, String status, String reason, int observedGeneration) {
        return Subscription.of(Yaml.object("""
                metadata: {name: %1$s, generation: 2}
                spec: {name: %1$s}
                status:
                  currentCSV: %1$s.v1
                  conditions: [{type: Ready, status: "%2$s", reason: %3$s, message: the cause, observedGeneration: %4$d}]
                """.formatted(name, status, reason, observedGeneration)));
    }

    private static ClusterServiceVersion release(String name, String phase) {
        return ClusterServiceVersion.of(
                Yaml.object("{metadata: {name: %s.v1}, status: {phase: %s}}".formatted(name, phase)));
    }
}
