package dev.jolm.manager.v0.subscription;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.subscription.ResolvedSubscription;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubscriptionHistoryRecorderTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Instant LONG_AGO = START.minus(Duration.ofDays(1));
    private static final ClusterServiceVersion OLD = csv("1", "[{phase: Succeeded}, {phase: Replacing}]");

    private final ObjectNode subscription =
            Yaml.object("metadata: {name: a, annotations: {jolm.dev/on-failure: rollback}}");

    @Test
    void abandonsAnUpgradeAtItsDeadlineAndNoSooner() {
        SubscriptionHistoryRecorder historyRecorder = chronicle(csv("2", "[]"), LONG_AGO, OLD);

        assertThat(outcomes(at(historyRecorder, START.plusSeconds(599))))
                .containsExactly("a.v2 Installing", "a.v1 Upgraded");
        assertThat(outcomes(at(historyRecorder, START.plusSeconds(600))))
                .containsExactly("a.v2 Abandoned", "a.v1 Upgraded");
    }

    @Test
    void aFirstInstallHasNoDeadline() {
        assertThat(chronicle(csv("2", "[]"), LONG_AGO).deadline()).isEmpty();
    }

    @Test
    void aManagerThatHasJustStartedLooksFirst() {
        Instant restart = START.plusSeconds(3600);

        assertThat(chronicle(csv("2", "[]"), restart, OLD).deadline()).contains(restart.plusSeconds(30));
    }

    @Test
    void theClockStandsWhileTheOperatorHoldsItsUpgradeBack() {
        String held = "{phase: Pending, reason: OperatorConditionNotUpgradeable}";

        assertThat(chronicle(csv("2", "[" + held + "]"), LONG_AGO, OLD).deadline())
                .isEmpty();
        assertThat(chronicle(
                                csv(
                                        "2",
                                        "[" + held
                                                + ", {phase: InstallReady, lastUpdateTime: '2026-01-01T05:00:00Z'}]"),
                                LONG_AGO,
                                OLD)
                        .deadline())
                .contains(Instant.parse("2026-01-01T05:10:00Z"));
    }

    @Test
    void aReleaseThatSucceedsBeforeItIsRolledBackStays() {
        store(at(chronicle(csv("2", "[]"), LONG_AGO, OLD), START.plusSeconds(600)));
        store(at(chronicle(csv("2", "[{phase: Succeeded}]"), LONG_AGO, OLD), START.plusSeconds(700)));

        assertThat(ReleaseHistory.abandoned(Subscription.of(subscription))).isEmpty();
    }

    @Test
    void theHistoryIsBoundedAndStillKnowsEveryAbandonedReleaseAhead() {
        for (int version = 2; version < 14; version++) {
            store(at(chronicle(csv("" + version, "[]"), LONG_AGO, OLD), START.plusSeconds(600)));
            store(at(chronicle(OLD, LONG_AGO), START.plusSeconds(601)));
        }
        assertThat(ReleaseHistory.abandoned(Subscription.of(subscription))).hasSize(12);

        store(at(chronicle(csv("14", "[{phase: Succeeded}]"), LONG_AGO), START.plusSeconds(602)));
        ReleaseHistory history = ReleaseHistory.of(Subscription.of(subscription));
        assertThat(history.releases()).hasSize(10);
        assertThat(history.previous()).map(ReleaseHistoryEntry::name).contains("a.v1");
    }

    @Test
    void theRollbackTargetIsWhereTheUpgradeBeganHoweverManyStepsItTook() {
        store(at(chronicle(OLD, LONG_AGO), START));
        for (int version = 2; version < 15; version++) {
            passThrough("" + version, START);
        }
        store(at(chronicle(csv("15", "[{phase: Succeeded}]"), LONG_AGO), START));
        assertThat(previous()).isEqualTo("a.v1");

        store(at(chronicle(csv("16", "[{phase: Succeeded}]"), LONG_AGO), START));
        assertThat(previous()).isEqualTo("a.v15");
    }

    @Test
    void aStepThatRanForLongIsARollbackTarget() {
        store(at(chronicle(OLD, LONG_AGO), START));
        passThrough("2", START);
        passThrough("3", START.plusSeconds(3600));
        passThrough("4", START.plusSeconds(3605));

        assertThat(previous()).isEqualTo("a.v2");
    }

    @Test
    void aHistoryWithoutApproversOrStepsStillOpens() {
        subscription
                .withObject("/status")
                .putArray("conditions")
                .addObject()
                .put("type", "ReleaseHistory")
                .put("message", """
    {"releases": [{"name": "a.v2", "version": "2.0.0", "outcome": "Installed", "succeeded": "2026-01-01T00:00:00Z"},
    {"name": "a.v1", "version": "1.0.0", "outcome": "Upgraded", "succeeded": "2025-01-01T00:00:00Z"}]}""");

        assertThat(previous()).isEqualTo("a.v1");
        assertThat(ReleaseHistory.of(Subscription.of(subscription)).releases())
                .extracting(ReleaseHistoryEntry::approvedBy)
                .containsExactly("", "");
    }

    private void passThrough(String version, Instant now) {
        store(chronicle(csv(version, "[{phase: Succeeded}]"), LONG_AGO)
                .after(ReleaseHistory.of(Subscription.of(subscription)), true, now));
    }

    private String previous() {
        return ReleaseHistory.of(Subscription.of(subscription))
                .previous()
                .orElseThrow()
                .name();
    }

    private void store(ReleaseHistory history) {
        subscription
                .withObject("/status")
                .putArray("conditions")
                .add(Json.tree(history.condition().orElseThrow()));
    }

    private SubscriptionHistoryRecorder chronicle(
            ClusterServiceVersion installed, Instant since, ClusterServiceVersion... replaced) {
        return new SubscriptionHistoryRecorder(
                new ResolvedSubscription(
                        Subscription.of(subscription),
                        installed,
                        List.of(),
                        List.of(),
                        List.of(replaced),
                        false,
                        false,
                        null),
                since);
    }

    private static List<String> outcomes(ReleaseHistory history) {
        return history.releases().stream()
                .map(historyEntry -> historyEntry.name() + " " + historyEntry.outcome())
                .toList();
    }

    private static ClusterServiceVersion csv(String version, String transitions) {
        return ClusterServiceVersion.of(Yaml.object(
                "{metadata: {name: a.v%s, creationTimestamp: '%s'}, spec: {version: %s.0.0}, status: {conditions: %s}}"
                        .formatted(version, START, version, transitions)));
    }

    private static ReleaseHistory at(SubscriptionHistoryRecorder historyRecorder, Instant now) {
        return historyRecorder.after(
                ReleaseHistory.of(historyRecorder.resolved().subscription()), false, now);
    }
}
