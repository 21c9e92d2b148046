package dev.jolm.engine.health;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Problem;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPinStatus;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.PodFailureReason;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.csv.DeploymentProblemAnnotation;
import dev.jolm.engine.health.OperatorHealth.Readiness;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorHealthTest {
    private static final Problem NO_IMAGE =
            new Problem(PodFailureReason.ImagePullFailed, "image x does not exist", "push it");

    /** CSVs are listed newest first, each as its phase or as phase/reason. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                               |                  |                            | Installing    | IN_PROGRESS       | Resolving
            WaitingForCatalog  |                  |                            | Installing    | IN_PROGRESS       | WaitingForCatalog
            WaitingForCatalog  |                  | Succeeded                  | Upgrading     | IN_PROGRESS       | WaitingForCatalog
            Unpacking          |                  |                            | Installing    | IN_PROGRESS       | Unpacking
            Installing         |                  | Succeeded                  | Installing    | IN_PROGRESS       | Installing
            CatalogUnavailable |                  |                            | Failed        | FAILED            | CatalogUnavailable
            InvalidPin         |                  | Succeeded                  | Degraded      | FAILED            | InvalidPin
            AReasonOfTomorrow  | Installing       |                            | Failed        | FAILED            | AReasonOfTomorrow
                               | RequiresApproval |                            | NeedsApproval | NEEDS_APPROVAL    | RequiresApproval
                               | RequiresApproval | Succeeded                  | Healthy       | READY             | Succeeded
                               | Installing       |                            | Installing    | IN_PROGRESS       | Installing
                               | Failed           |                            | Failed        | FAILED            | InstallPlanFailed
                               | Failed           | Succeeded                  | Degraded      | FAILED            | InstallPlanFailed
                               |                  | Pending/RequirementsNotMet | Installing    | IN_PROGRESS       | Installing
                               |                  | APhaseOfTomorrow           | Installing    | IN_PROGRESS       | Installing
                               |                  | Installing Replacing       | Upgrading     | IN_PROGRESS       | Upgrading
                               |                  | Succeeded Deleting         | Upgrading     | IN_PROGRESS       | Upgrading
                               |                  | Succeeded                  | Healthy       | READY             | Succeeded
                               |                  | Failed/ComponentUnhealthy  | Failed        | TRANSIENT_FAILURE | ComponentUnhealthy
                               |                  | Failed/OwnerConflict       | Failed        | FAILED            | OwnerConflict
            """)
    void readersGetWhatTheManagerAssessed(
            @Nullable String blocker,
            @Nullable String planPhase,
            @Nullable String phases,
            OperatorHealthStatus status,
            Readiness readiness,
            String reason) {
        List<ClusterServiceVersion> csvs = csvs(phases);

        OperatorHealth health = OperatorHealth.assess(
                subscription(""),
                csvs,
                Optional.ofNullable(blocker).map(word -> new Problem(word, "any words", "")),
                Optional.ofNullable(planPhase)
                        .map(phase -> InstallPlan.of(Yaml.object("status: {phase: %s}".formatted(phase)))),
                !csvs.isEmpty());

        assertThat(List.<Object>of(
                        health.status(), health.readiness(), health.state().reason()))
                .containsExactly(status, readiness, reason);
        Subscription stored = subscription(Json.tree(health.readyCondition()).toString());
        assertThat(OperatorHealth.of(Optional.of(stored), Optional.of(csvs))).isEqualTo(health);
        assertThat(OperatorHealth.afterChange(stored, csvs)).isEqualTo(health);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: ResolutionFailed, status: 'True'}                             |                            | Failed        | ResolutionFailed
            {type: InstallPlanFailed, status: 'True'}                            | Succeeded                  | Degraded      | InstallPlanFailed
            {type: ResolutionFailed, status: 'False'}                            | Succeeded                  | Healthy       | Succeeded
            {type: InstallPlanPending, status: 'True', reason: RequiresApproval} |                            | NeedsApproval | RequiresApproval
            {type: InstallPlanPending, status: 'True', reason: RequiresApproval} | Succeeded                  | Healthy       | Succeeded
            {type: Other, status: 'True'}                                        |                            | Installing    | Resolving
            {type: Other, status: 'True'}                                        | Pending/RequirementsNotMet | Failed        | RequirementsNotMet
            {type: Other, status: 'True'}                                        | Failed/OwnerConflict       | Failed        | OwnerConflict
            {type: Other, status: 'True'}                                        | Succeeded/InstallSucceeded | Healthy       | InstallSucceeded
            {type: Other, status: 'True'}                                        | Installing/InstallWaiting  | Installing    | InstallWaiting
            {type: Other, status: 'True'}                                        | Installing Replacing       | Upgrading     | Upgrading
            """)
    void upstreamsStatusGivesHealthToo(
            String condition, @Nullable String phases, OperatorHealthStatus status, String reason) {
        OperatorHealth health = OperatorHealth.of(Optional.of(subscription(condition)), Optional.of(csvs(phases)));

        assertThat(List.<Object>of(health.status(), health.state().reason())).containsExactly(status, reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.x | 2.x | true  | true
            2.x | 1.x | true  | false
            ''  | 1.x | true  | false
            2.x |     | false | false
            2.x |     | true  | true
            ''  |     | false | true
            """)
    void readyCountsOnceTheManagerHasSeenThePin(
            String pin, @Nullable String observed, boolean hasPinnedCondition, boolean ready) {
        ObjectNode json = subscription("{type: Ready, status: 'True'}"
                        + (hasPinnedCondition ? ", {type: Pinned, status: 'True'}" : ""))
                .json();
        json.withObject("/metadata/annotations").put(UpgradeAnnotations.VERSION, pin);
        if (observed != null) {
            json.withArray("/status/conditions").add(Json.tree(new VersionPinStatus(observed, "").condition()));
        }

        assertThat(OperatorHealth.afterChange(Subscription.of(json), List.of()).isReady())
                .isEqualTo(ready);
    }

    @Test
    void aPodProblemCountsExactlyWhileTheStatusReportsIt() {
        var first = new DeploymentProblemAnnotation("app", NO_IMAGE);
        var second = new DeploymentProblemAnnotation(
                "app", new Problem(PodFailureReason.OutOfMemory, "killed", "raise the limit"));
        String one = first.annotationFor(installing("waiting", "{}"), "first").orElseThrow();
        String both = second.annotationFor(installing("first", one), "second").orElseThrow();

        assertThat(Stream.of(
                                installing("waiting", one),
                                installing("first", one),
                                installing("first", both),
                                installing("second", both),
                                installing("later", both),
                                installing("first", "not JSON"),
                                installing("first", one.replace("ImagePullFailed", "Succeeded")))
                        .map(csv -> OperatorHealth.of(Optional.empty(), Optional.of(List.of(csv)))
                                .state()
                                .reason()))
                .containsExactly(
                        "Installing",
                        "ImagePullFailed",
                        "ImagePullFailed",
                        "OutOfMemory",
                        "Installing",
                        "Installing",
                        "Installing");
        assertThat(DeploymentProblemAnnotation.of(installing("first", one))).contains(first);
        assertThat(second.annotationFor(installing("second", both), "second")).isEmpty();
    }

    @Test
    void aDeletedSubscriptionIsBeingRemovedWhateverItsStatusSays() {
        Subscription deleted = subscription("{type: Ready, status: 'True'}");
        deleted.json().withObject("/metadata").put("deletionTimestamp", "2026-01-01T00:00:00Z");

        assertThat(OperatorHealth.of(Optional.of(deleted), Optional.empty()).status())
                .isEqualTo(OperatorHealthStatus.Removing);
    }

    private static Subscription subscription(String conditions) {
        return Subscription.of(Yaml.object("{spec: {name: app}, status: {conditions: [%s]}}".formatted(conditions)));
    }

    private static List<ClusterServiceVersion> csvs(@Nullable String phases) {
        return Stream.ofNullable(phases)
                .flatMap(all -> Stream.of(all.split(" ")))
                .map(state -> ClusterServiceVersion.of(
                        Yaml.object("status: {phase: %s}".formatted(state.replace("/", ", reason: ")))))
                .toList();
    }

    private static ClusterServiceVersion installing(String message, String annotation) {
        ObjectNode csv = Yaml.object("status: {phase: Installing, message: %s}".formatted(message));
        csv.withObject("/metadata/annotations").put(DeploymentProblemAnnotation.ANNOTATION, annotation);
        return ClusterServiceVersion.of(csv);
    }
}
