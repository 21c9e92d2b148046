package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which CSV belongs to a Subscription, and when it can be replaced. */
class InstalledTest {
    private final Spec a1 = release("a1").provides("G");
    private final Spec a2 = release("a2").replaces("a1").provides("G");
    private final Spec a3 = release("a3").replaces("a2").provides("G");
    private final Scene scene = new Scene().offer(a1, a2, a3);

    @Test
    void aSubscriptionWithNoStatusAdoptsTheCsvOfItsPackage() {
        scene.csv(a1).subscribe("a");
        assertThat(scene.installedCsv("a")).isEqualTo("a1");
        assertThat(scene.choices("a")).extracting(SelectedBundle::replaces).containsExactly("a1");
    }

    @Test
    void aRestoredNamespaceStaysAtItsVersion() {
        scene.csv(a3, "status/phase", "").subscribe("a", "spec/startingCSV", "a1");
        assertThat(scene.installedCsv("a")).isEqualTo("a3");
        assertThat(scene.installs("a")).isEmpty();
    }

    @Test
    void aCsvWithNoPropertiesIsAdoptedByNameAndJudgedByItsSpec() {
        scene.offer(a1, release("b1").requiresApi("G").requires("a", "1.0.0"))
                .csv(a1)
                .subscribe("a")
                .subscribe("b");
        ObjectNode csv = scene.csvs.get("a1");
        csv.withObject("/metadata").remove("annotations");
        csv.withArray("/spec/customresourcedefinitions/owned")
                .addObject()
                .put("name", "gs.example.com")
                .put("version", "v1")
                .put("kind", "G");
        assertThat(scene.installedCsv("a")).isEqualTo("a1");
        assertThat(scene.installs("b")).containsExactly("b1");
    }

    @Test
    void aCsvThatHasLongLackedItsRequirementsIsReportedAsFailed() {
        assertThat(reportedPhase("1960-01-01T00:00:00Z")).isEqualTo("Failed");
        assertThat(reportedPhase("2999-01-01T00:00:00Z")).isEqualTo("Pending");
    }

    private String reportedPhase(String pendingSince) {
        return new Scene()
                .offer(a1)
                .csv(
                        a1,
                        "status/phase",
                        "Pending",
                        "status/reason",
                        "RequirementsNotMet",
                        "status/lastTransitionTime",
                        pendingSince)
                .subscribe("a")
                .resolved("a")
                .installed()
                .status()
                .phase();
    }

    @Test
    void aCopyIsNotInstalled() {
        scene.csv(a1, "metadata/labels/olm.copiedFrom", "operators").subscribe("a");
        assertThat(scene.installedCsv("a")).isEmpty();
        assertThat(scene.installs("a")).containsExactly("a3");
    }

    @Test
    void aDeletedCsvIsInstalledAgainButNeverAsAnOlderStartingCsv() {
        assertThat(scene.subscribe("a", "status/installedCSV", "a2").installs("a"))
                .containsExactly("a3");
        assertThat(scene.subscribe("a", "status/installedCSV", "a2", "spec/startingCSV", "a1")
                        .installs("a"))
                .containsExactly("a2");
        assertThat(scene.subscribe("a", "status/installedCSV", "a1", "spec/startingCSV", "a2")
                        .installs("a"))
                .containsExactly("a2");
        assertThat(scene.subscribe("a", "status/installedCSV", "a9", "spec/startingCSV", "a1")
                        .installs("a"))
                .containsExactly("a1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pending", "Installing", "Succeeded", "Failed"})
    void whileOldAndNewExistTheGroupWaits(CsvPhase phaseOfNew) {
        scene.running(a1).phase("a1", CsvPhase.Replacing).csv(a2).phase("a2", phaseOfNew);
        assertThat(scene.outcome("a")).isEqualTo(new GroupResolutionOutcome.Waiting("a2 is replacing a1."));
        assertThat(scene.installedCsv("a")).isEqualTo("a2");
    }

    @Test
    void anUpgradeUnderWayStillGetsWhatItLacksAndStopsNobodyElse() {
        scene.offer(a1, a2.requiresApi("H"), release("h1").provides("H"), release("b1"));
        scene.running(a1)
                .phase("a1", CsvPhase.Replacing)
                .csv(a2)
                .phase("a2", CsvPhase.Pending)
                .subscribe("b");
        assertThat(scene.installs("a")).containsExactly("h1");
        assertThat(scene.installs("b")).containsExactly("b1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pending", "InstallReady", "Installing", "Failed"})
    void aCsvIsReplacedOnlyOnceItHasSucceeded(CsvPhase phase) {
        assertThat(scene.running(a1).phase("a1", phase).installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.AwaitingInstalledRelease))
                .startsWith("a2 waits until a1 has succeeded.");
        assertThat(scene.resolved("a").upcoming().bundle().name()).isEqualTo("a2");
    }

    @Test
    void aFirstInstallThatNeverWorkedGivesWayToAMendedRelease() {
        scene.running(a1)
                .phase("a1", CsvPhase.Failed)
                .csvs
                .get("a1")
                .withObject("/status")
                .remove("conditions");
        assertThat(scene.installs("a")).containsExactly("a2");
        assertThat(scene.phase("a1", CsvPhase.Pending).installs("a")).isEmpty();
    }

    @Test
    void aFailedUpgradeIsNotLeftBehindWithoutFailForward() {
        scene.csv(a1).phase("a1", CsvPhase.Replacing).running(a2).phase("a2", CsvPhase.Failed);
        scene.csvs.get("a2").withObject("/status").remove("conditions");
        assertThat(scene.outcome("a")).isInstanceOf(GroupResolutionOutcome.Waiting.class);
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.AwaitingInstalledRelease))
                .contains("TechPreviewUnsafeFailForward");
    }

    @Test
    void aDeletedSuccessorIsChosenAgain() {
        scene.subscribe("a", "status/installedCSV", "a2", "status/currentCSV", "a2")
                .csv(a1)
                .phase("a1", CsvPhase.Replacing);
        assertThat(scene.installedCsv("a")).isEqualTo("a1");
        assertThat(scene.installs("a")).containsExactly("a2");
    }

    @Test
    void failForwardMovesOnFromTheFailedCsv() {
        scene.failForward = true;
        scene.csv(a1).phase("a1", CsvPhase.Replacing).running(a2).phase("a2", CsvPhase.Failed);
        assertThat(scene.installs("a")).containsExactly("a3");
        assertThat(scene.choices("a").get(0).replaces()).isEqualTo("a2");
        assertThat(scene.phase("a2", CsvPhase.Installing).outcome("a"))
                .isInstanceOf(GroupResolutionOutcome.Waiting.class);
    }

    @Test
    void csvsThatReplaceEachOtherDoNotHangIt() {
        scene.csv(a1, "spec/replaces", "a2").running(a2);
        assertThat(scene.outcome("a")).isInstanceOf(GroupResolutionOutcome.Waiting.class);
    }

    @Test
    void aRingIsCutAtItsOldestCsvAsTheCsvControllerCutsIt() {
        scene.csv(a1, "spec/replaces", "a2").running(a2);

        assertThat(scene.installedCsv("a")).isEqualTo("a2");
    }
}
