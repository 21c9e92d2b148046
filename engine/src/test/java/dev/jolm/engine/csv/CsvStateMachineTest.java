package dev.jolm.engine.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.csv.CsvReplacementState.Successor;
import dev.jolm.engine.group.OperatorGroupFailureReason;
import dev.jolm.engine.group.OperatorGroupMembership;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CsvStateMachineTest {
    /** From | facts that differ from those of a sound, healthy CSV | to, or - to stay | action. */
    private static final String TABLE = """
            new                                     |                                  | Pending/RequirementsUnknown
            new                                     | refused                          | Failed/NoOperatorGroup
            new                                     | waiting                          | Pending/ServiceAccountNotFound
            Succeeded/InstallSucceeded              | refused                          | Failed/NoOperatorGroup
            Succeeded/InstallSucceeded              | evicted                          | Failed/InterOperatorGroupOwnerConflict | STOP
            Succeeded/InstallSucceeded              | waiting                          | -
            Succeeded/InstallSucceeded              | waiting DEPLOYMENT_MISSING       | Failed/ComponentUnhealthy
            Failed/ComponentUnhealthy               | waiting                          | Succeeded/InstallSucceeded
            Replacing/BeingReplaced                 | waiting WAITING started OUTDATED | -
            Replacing/BeingReplaced                 | refused WAITING                  | Failed/NoOperatorGroup
            Failed/NoOperatorGroup                  |                                  | Pending/RequirementsUnknown
            Failed/NoOperatorGroup                  | waiting                          | Pending/ServiceAccountNotFound

            Pending/RequirementsUnknown             | hold defect unmet                | Pending/OperatorConditionNotUpgradeable
            Pending/RequirementsUnknown             | defect unmet                     | Failed/InvalidInstallStrategy
            Pending/RequirementsUnknown             | badWebhook                       | Failed/InvalidWebhookDescription
            Pending/RequirementsUnknown             | unmet conflict                   | Pending/RequirementsNotMet
            Pending/RequirementsUnknown             | conflict incumbent               | Failed/OwnerConflict
            Pending/RequirementsUnknown             | incumbent                        | -
            Pending/RequirementsUnknown             | noRbac                           | Pending/RequirementsNotMet
            Pending/RequirementsNotMet              |                                  | InstallReady/AllRequirementsMet
            Pending/NeedsReinstall                  | started hold incumbent noRbac    | InstallReady/AllRequirementsMet

            InstallReady/AllRequirementsMet         | DEPLOYMENT_MISSING               | - | INSTALL
            InstallReady/AllRequirementsMet         | installed                        | Installing/InstallSucceeded
            InstallReady/AllRequirementsMet         | invalid                          | Failed/InstallComponentFailed
            InstallReady/AllRequirementsMet         | forbidden                        | Failed/InstallComponentFailedNoRetry

            Installing/InstallSucceeded             | UNSETTLED                        | Installing/InstallWaiting
            Installing/InstallWaiting               | UNREADY                          | -
            Installing/InstallWaiting               | API_UNAVAILABLE                  | -
            Installing/InstallWaiting               | UNREADY overdue                  | Failed/InstallCheckFailed
            Installing/InstallWaiting               | overdue                          | Succeeded/InstallSucceeded
            Installing/InstallWaiting               | PAST_DEADLINE                    | Failed/InstallCheckFailed
            Installing/InstallWaiting               | DISCOVERY_FAILED                 | Failed/APIServiceInstallFailed
            Installing/InstallWaiting               | SCALED_TO_ZERO overdue           | Installing/ScaledToZero
            Installing/ScaledToZero                 | UNREADY overdue                  | InstallReady/InstallWaiting
            Installing/InstallWaiting               | OUTDATED                         | InstallReady/InstallWaiting
            Installing/InstallWaiting               | CERTIFICATE_DUE                  | Pending/NeedsCertRotation
            Installing/InstallWaiting               | WEBHOOK_MISSING                  | - | INSTALL
            Installing/InstallWaiting               | API_SERVICE_BROKEN               | - | INSTALL
            Installing/InstallWaiting               | WEBHOOK_MISSING invalid          | Failed/InstallComponentFailed

            Succeeded/InstallSucceeded              |                                  | -
            Succeeded/InstallSucceeded              | UNSETTLED                        | -
            Succeeded/InstallSucceeded              | SCALED_TO_ZERO                   | Succeeded/ScaledToZero
            Succeeded/ScaledToZero                  | UNREADY                          | InstallReady/InstallWaiting
            Succeeded/ScaledToZero                  |                                  | Succeeded/InstallSucceeded
            Succeeded/InstallSucceeded              | UNADOPTED                        | - | INSTALL
            Succeeded/InstallSucceeded              | defect                           | Failed/InvalidInstallStrategy
            Succeeded/InstallSucceeded              | unmet                            | Failed/RequirementsNotMet
            Succeeded/InstallSucceeded              | API_SERVICE_BROKEN               | Failed/APIServiceResourceIssue
            Succeeded/InstallSucceeded              | CERTIFICATE_DUE                  | Pending/NeedsCertRotation
            Succeeded/InstallSucceeded              | WEBHOOK_MISSING                  | Pending/NeedsReinstall
            Succeeded/InstallSucceeded              | WEBHOOK_OUTDATED                 | InstallReady/ComponentUnhealthy
            Succeeded/InstallSucceeded              | OUTDATED                         | InstallReady/ComponentUnhealthy
            Succeeded/InstallSucceeded              | DEPLOYMENT_MISSING               | Failed/ComponentUnhealthy
            Succeeded/InstallSucceeded              | UNREADY                          | Failed/ComponentUnhealthy
            Succeeded/InstallSucceeded              | API_UNAVAILABLE                  | Failed/ComponentUnhealthy
            Succeeded/InstallSucceeded              | PAST_DEADLINE                    | Failed/InstallCheckFailed

            Failed/InvalidInstallStrategy           | defect                           | -
            Failed/InvalidWebhookDescription        | badWebhook                       | -
            Failed/OwnerConflict                    | conflict                         | -
            Failed/OwnerConflict                    |                                  | Pending/RequirementsUnknown
            Failed/InstallComponentFailed           | invalid                          | -
            Failed/InstallComponentFailed           | DEPLOYMENT_MISSING               | Pending/RequirementsUnknown
            Failed/InstallComponentFailedNoRetry    | DEPLOYMENT_MISSING               | Pending/DetectedClusterChange
            Failed/RequirementsNotMet               | unmet                            | Pending/RequirementsNotMet
            Failed/APIServiceResourceIssue          | API_SERVICE_BROKEN               | Pending/APIServiceResourcesNeedReinstall
            Failed/APIServiceInstallFailed          | DISCOVERY_FAILED                 | -
            Failed/ComponentUnhealthy               | DEPLOYMENT_MISSING               | Pending/NeedsReinstall
            Failed/ComponentUnhealthy               | UNREADY                          | Pending/NeedsReinstall
            Failed/InstallCheckFailed               | UNREADY                          | -
            Failed/InstallCheckFailed               | PAST_DEADLINE                    | -
            Failed/InstallCheckFailed               | OUTDATED                         | InstallReady/NeedsReinstall
            Failed/InstallCheckFailed               | CERTIFICATE_DUE                  | Pending/NeedsCertRotation
            Failed/InstallCheckFailed               |                                  | Succeeded/InstallSucceeded

            Succeeded/InstallSucceeded              | WAITING unmet                    | Replacing/BeingReplaced
            Installing/InstallWaiting               | WAITING expendable UNREADY       | -
            Failed/InstallCheckFailed               | WAITING PAST_DEADLINE            | -
            Failed/InstallCheckFailed               | WAITING expendable PAST_DEADLINE | Replacing/BeingReplaced
            Failed/NoOperatorGroup                  | WAITING expendable refused       | Replacing/BeingReplaced
            Pending/RequirementsNotMet              | WAITING unmet                    | -
            Pending/RequirementsNotMet              | WAITING expendable unmet         | Replacing/BeingReplaced
            Pending/RequirementsUnknown             | STARTED                          | Replacing/BeingReplaced
            Replacing/BeingReplaced                 | WAITING started CERTIFICATE_DUE  | - | INSTALL
            Replacing/BeingReplaced                 | WAITING DEPLOYMENT_MISSING       | -
            Replacing/BeingReplaced                 | STARTED started OUTDATED         | -
            Replacing/BeingReplaced                 | SUCCEEDED younger                | -
            Replacing/BeingReplaced                 | SUCCEEDED                        | Deleting/Replaced
            Replacing/BeingReplaced                 |                                  | Pending/NeedsReinstall
            Deleting/Replaced                       | refused                          | - | DELETE
            """;

    private static final List<String> FLAGS = List.of(
            "refused",
            "evicted",
            "waiting",
            "defect",
            "badWebhook",
            "unmet",
            "conflict",
            "noRbac",
            "hold",
            "incumbent",
            "started",
            "expendable",
            "younger",
            "invalid",
            "forbidden",
            "installed",
            "overdue");
    private static final List<String> FINDINGS =
            Stream.of(Finding.values()).map(Enum::name).toList();
    private static final List<String> SUCCESSORS =
            Stream.of(Successor.values()).map(Enum::name).toList();

    record Row(String from, List<String> facts, String to, CsvTransition.Action action) {}

    static List<Row> rows() {
        return TABLE.lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.split("\\s*\\|\\s*"))
                .map(cells -> new Row(
                        cells[0],
                        cells[1].isEmpty() ? List.of() : List.of(cells[1].split(" ")),
                        cells[2].equals("-") ? cells[0] : cells[2],
                        cells.length > 3 ? CsvTransition.Action.valueOf(cells[3]) : CsvTransition.Action.NONE))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("rows")
    void steps(Row row) {
        assertThat(Stream.of(FLAGS, FINDINGS, SUCCESSORS).flatMap(List::stream)).containsAll(row.facts);

        CsvTransition csvTransition = CsvStateMachine.next(state(row.from), facts(row.facts));

        assertThat(csvTransition.state().phase() + "/" + csvTransition.state().reason())
                .isEqualTo(row.to);
        assertThat(csvTransition.action()).isEqualTo(row.action);
    }

    @Test
    void theTableLeadsToEveryPhaseAndReason() {
        assertThat(rows().stream().flatMap(row -> Stream.of(row.to.split("/"))))
                .containsAll(Stream.<Enum<?>>concat(
                                Stream.of(CsvPhase.values()),
                                EnumSet.complementOf(EnumSet.of(CsvReason.Copied)).stream())
                        .map(Enum::name)
                        .toList());
    }

    @Test
    void neverCyclesWhateverTheFacts() {
        var random = new Random(1);
        List<Row> rows = rows();
        for (int run = 0; run < 50_000; run++) {
            List<String> words = new ArrayList<>(
                    FLAGS.stream().filter(flag -> random.nextInt(7) == 0).toList());
            words.add(FINDINGS.get(random.nextInt(FINDINGS.size())));
            words.add(SUCCESSORS.get(random.nextBoolean() ? 0 : random.nextInt(SUCCESSORS.size())));
            CsvObservedState csvObservation = facts(words);
            List<CsvState> way = new ArrayList<>(List.of(state(rows.get(random.nextInt(rows.size())).to)));
            for (CsvState next =
                            CsvStateMachine.next(way.get(0), csvObservation).state();
                    !next.equals(way.get(way.size() - 1));
                    next = CsvStateMachine.next(next, csvObservation).state()) {
                assertThat(way).as("with %s", words).doesNotContain(next);
                way.add(next);
            }
        }
    }

    private static CsvState state(String text) {
        return text.equals("new")
                ? CsvState.NEW
                : new CsvState(CsvPhase.valueOf(text.split("/", 2)[0]), text.split("/", 2)[1], "as it was");
    }

    private static CsvObservedState facts(List<String> words) {
        Function<String, Optional<String>> said = word -> Optional.of(word).filter(words::contains);
        BiFunction<String, CsvReason, Optional<CsvState>> failure =
                (word, reason) -> said.apply(word).map(message -> CsvState.failed(reason, message));
        var health = new CsvComponentHealth(
                Finding.valueOf(
                        FINDINGS.stream().filter(words::contains).findFirst().orElse("HEALTHY")),
                "found");
        Successor successor = Successor.valueOf(
                SUCCESSORS.stream().filter(words::contains).findFirst().orElse("NONE"));
        return new CsvObservedState(
                membership(words),
                new CsvReplacementState(
                        successor,
                        "next",
                        words.contains("started"),
                        words.contains("expendable"),
                        !words.contains("younger"),
                        said.apply("hold"),
                        said.apply("incumbent")),
                failure.apply("defect", CsvReason.InvalidInstallStrategy)
                        .or(() -> failure.apply("badWebhook", CsvReason.InvalidWebhookDescription)),
                said.apply("unmet"),
                said.apply("conflict"),
                said.apply("noRbac"),
                health,
                failure.apply("invalid", CsvReason.InstallComponentFailed)
                        .or(() -> failure.apply("forbidden", CsvReason.InstallComponentFailedNoRetry)),
                words.contains("installed") && !health.needsWrites(),
                words.contains("overdue"));
    }

    private static OperatorGroupMembership membership(List<String> words) {
        if (words.contains("refused") || words.contains("evicted")) {
            return new OperatorGroupMembership.Rejected(
                    words.contains("evicted")
                            ? OperatorGroupFailureReason.InterOperatorGroupOwnerConflict
                            : OperatorGroupFailureReason.NoOperatorGroup,
                    "refused",
                    words.contains("evicted"),
                    Map.of());
        }
        return words.contains("waiting")
                ? new OperatorGroupMembership.Waiting("ServiceAccountNotFound", "waiting")
                : new OperatorGroupMembership.Member(OperatorGroup.of(Json.object()), Map.of());
    }
}
