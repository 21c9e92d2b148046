package dev.jolm.admin.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.admin.install.InstallResult.Ending;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.yaml.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    private static final UnapprovedPlan PLAN = new UnapprovedPlan(
            InstallPlan.of(Yaml.object(
                    "{metadata: {name: install-1, namespace: team}, spec: {clusterServiceVersionNames: [app.v2]}}")),
            Optional.empty());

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
            String status, String reason, String goal, boolean answered, Ending ending, Duration settling) {
        Verdict verdict = Verdict.of(snapshot(status, reason, "{}"), goal, Optional.empty(), answered);

        assertThat(verdict.result().ending()).isEqualTo(ending);
        assertThat(verdict.settling()).isEqualTo(settling);
    }

    @Test
    void aPlanThatWasNotApprovedMattersOnlyShortOfTheGoal() {
        Snapshot running = snapshot("True", "Succeeded", "{}");

        assertThat(Verdict.of(running, "", Optional.of(PLAN), true).result().ending())
                .isEqualTo(Ending.Succeeded);
        assertThat(Verdict.of(running, "app.v3", Optional.of(PLAN), true)
                        .result()
                        .message())
                .endsWith("jolm approve install-1 -n team");
    }

    @Test
    void readyDoesNotCountUntilTheManagerHasSeenThePin() {
        Snapshot stale = snapshot("True", "Succeeded", "{jolm.dev/version: 2.0.0}");

        assertThat(Verdict.of(stale, "", Optional.empty(), true).result().ending())
                .isEqualTo(Ending.TimedOut);
    }

    private static Snapshot snapshot(String status, String reason, String annotations) {
        return new Snapshot(
                List.of(Subscription.of(Yaml.object("""
                metadata: {name: app, annotations: %s}
                spec: {name: app}
                status: {conditions: [{type: Ready, status: "%s", reason: %s}]}
                """.formatted(annotations, status, reason)))), List.of());
    }
}
