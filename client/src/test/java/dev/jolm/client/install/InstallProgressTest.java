package dev.jolm.client.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.client.install.InstallProgress.PendingResult;
import dev.jolm.client.install.InstallProgress.UnapprovedPlan;
import dev.jolm.client.install.OperatorChangeResult.Ending;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallProgressTest {
    private static final UnapprovedPlan PLAN = new UnapprovedPlan(
            InstallPlan.of(Yaml.object(
                    "{metadata: {name: install-1, namespace: team}, spec: {clusterServiceVersionNames: [app.v2]}}")),
            Optional.empty());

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
        var progress = new InstallProgress(
                List.of(subscription("app", appStatus, appReason, 2), subscription("db", dbStatus, dbReason, 2)),
                List.of(release("app", "Succeeded"), release("db", phase)));

        assertThat(progress.result().ending()).isEqualTo(expected);
    }

    @Test
    void namesTheDependencyThatFailed() {
        var progress = new InstallProgress(
                List.of(subscription("app", "False", "Installing", 2), subscription("db", "False", "Refused", 2)),
                List.of());

        assertThat(progress.result().message()).isEqualTo("dependency db: the cause");
    }

    @Test
    void ignoresAConditionAboutAnEarlierSpec() {
        var progress = new InstallProgress(
                List.of(subscription("app", "True", "Ready", 1)), List.of(release("app", "Succeeded")));

        assertThat(progress.result().ending()).isEqualTo(Ending.TimedOut);
    }

    @ParameterizedTest
    @CsvSource({
        "True, Succeeded, '', true, Succeeded, PT0S",
        "True, Succeeded, app.v2, false, TimedOut, PT8760000H",
        "True, Succeeded, app.v2, true, Failed, PT10S",
        "False, Installing, '', true, TimedOut, PT8760000H",
        "False, RequiresApproval, '', true, TimedOut, PT8760000H",
        "False, ImagePullFailed, '', true, Failed, PT2M",
        "False, Unschedulable, '', true, Failed, PT2M",
        "False, PodSecurityViolation, '', true, Failed, PT2S",
        "False, InstallCheckFailed, app.v0, false, Failed, PT30S"
    })
    void onlyWhatCannotPassEndsTheWaitSoon(
            String status, String reason, String goal, boolean answered, Ending ending, Duration gracePeriod) {
        PendingResult pending = progress(status, reason, "{}").pendingResult(goal, Optional.empty(), answered);

        assertThat(pending.result().ending()).isEqualTo(ending);
        assertThat(pending.gracePeriod()).isEqualTo(gracePeriod);
    }

    @Test
    void aPlanThatWasNotApprovedMattersOnlyShortOfTheGoal() {
        InstallProgress running = progress("True", "Succeeded", "{}");

        assertThat(running.pendingResult("", Optional.of(PLAN), true).result().ending())
                .isEqualTo(Ending.Succeeded);
        assertThat(running.pendingResult("app.v3", Optional.of(PLAN), true)
                        .result()
                        .message())
                .endsWith("jolm approve install-1 -n team");
    }

    @ParameterizedTest
    @CsvSource({"Installing, TimedOut", "OutsidePin, Succeeded"})
    void aWaitingUpgradeFailsNeitherNewSettingsNorOneStepTowardsThePin(String reason, Ending expected) {
        assertThat(progress("False", reason, "{}")
                        .pendingResult("", Optional.of(PLAN), true)
                        .result()
                        .ending())
                .isEqualTo(expected);
    }

    @Test
    void readyDoesNotCountUntilTheManagerHasSeenThePin() {
        InstallProgress stale = progress("True", "Succeeded", "{jolm.dev/version: 2.0.0}");

        assertThat(stale.pendingResult("", Optional.empty(), true).result().ending())
                .isEqualTo(Ending.TimedOut);
    }

    private static InstallProgress progress(String status, String reason, String annotations) {
        return new InstallProgress(
                List.of(Subscription.of(Yaml.object("""
                metadata: {name: app, annotations: %s}
                spec: {name: app}
                status: {conditions: [{type: Ready, status: "%s", reason: %s}]}
                """.formatted(annotations, status, reason)))), List.of());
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
