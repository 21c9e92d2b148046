package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.upgrade.InstallPlanApproval;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollbackTest {
    private final Spec a1 = release("a1").provides("Old");
    private final Spec a2 = release("a2").replaces("a1").provides("Old").provides("New");
    private final Scene scene = new Scene().offer(a1, a2);

    @ParameterizedTest
    @ValueSource(strings = {"Succeeded", "Failed", "Pending", "Installing"})
    void aPinBelowGoesBackFromAnyPhase(String phase) {
        SelectedBundle choice = scene.running(a2)
                .phase("a2", CsvPhase.valueOf(phase))
                .pin("a", "<2")
                .choices("a")
                .get(0);

        assertThat(List.of(choice.bundle().name(), choice.replaces(), choice.rollback()))
                .containsExactly("a1", "a2", true);
    }

    @Test
    void goesBackByDigestWhereTheCatalogHasDroppedTheRelease() {
        scene.offer(a2).running(a2).pin("a", "1").history("a", ran(a2, ""), ran(a1, "example.invalid/a@sha256:1"));

        var bundle = scene.choices("a").get(0).bundle();

        assertThat(bundle.image()).isEqualTo("example.invalid/a@sha256:1");
        assertThat(bundle.properties()).isEqualTo(a1.bundle().properties());
        assertThat(scene.history("a", ran(a2, ""), ran(a1, "")).unsatisfiable("a"))
                .contains("a1 was installed before");
    }

    @Test
    void goesBackAndStaysWhereTheCatalogHasDroppedThePackage() {
        scene.offer(release("b1")).running(a2).history("a", ran(a2, ""), ran(a1, "example.invalid/a@sha256:1"));
        assertThat(scene.unsatisfiable("a")).contains("has no package a");

        assertThat(scene.pin("a", "1").installs("a")).containsExactly("a1");
        assertThat(scene.pin("a", "2").note("a", UpgradeHeldBackNote.Reason.NotInCatalog))
                .contains("has no package a");
        assertThat(scene.pin("a", "3").unsatisfiable("a")).contains("has no package a");
    }

    @Test
    void isRefusedWhereADependentNeedsTheNewerRelease() {
        Spec b1 = release("b1").requiresApi("New");
        scene.offer(a1, a2, b1).running(a2).running(b1).pin("a", "1");

        assertThat(scene.unsatisfiable("a")).contains("a2 cannot be rolled back to a1", "The installed b1 requires");
        assertThat(scene.installs("b")).isEmpty();
    }

    @Test
    void isRefusedWhereADependentInAnotherNamespaceDoes() {
        scene.running(a2).pin("a", "1").serves(release("b1").requires("a", ">=2.0.0"));

        assertThat(scene.unsatisfiable("a")).contains("b1 in namespace elsewhere requires");
    }

    @Test
    void comesBeforeTheUpgradeOfADependent() {
        Spec first = release("A1").requires("a", ">=1.0.0");
        scene.offer(a1, a2, first, release("A2").replaces("A1").requires("a", ">=2.0.0"))
                .running(first)
                .running(a2)
                .pin("a", "1");

        assertThat(scene.installs("a")).containsExactly("a1");
    }

    @Test
    void anAbandonedUpgradeReturnsToWhatItWasReplacing() {
        scene.csv(a1)
                .phase("a1", CsvPhase.Replacing)
                .running(a2)
                .neverSucceeded("a2")
                .history("a", abandoned(a2), ran(a1, ""));
        assertThat(scene.outcome("a")).isInstanceOf(GroupResolutionOutcome.Waiting.class);

        assertThat(scene.annotate("a", UpgradeAnnotations.ON_FAILURE, "rollback")
                        .installs("a"))
                .containsExactly("a1");
        assertThat(scene.pin("a", "2").installs("a")).containsExactly("a1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ">=2"})
    void anAbandonedReleaseIsPassedOverUntilARetry(String pin) {
        scene.running(a1).pin("a", pin).history("a", ran(a1, ""), abandoned(a2));
        assertThat(scene.installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.ReleaseAbandoned))
                .contains("a2 did not succeed", "jolm.dev/retry");

        assertThat(scene.offer(a1, a2, release("a3").replaces("a2")).installs("a"))
                .containsExactly("a3");
        assertThat(scene.offer(a1, a2, release("a3").skips("a2")).installs("a")).containsExactly("a3");
        assertThat(scene.offer(a1, a2)
                        .annotate("a", UpgradeAnnotations.RETRY, "1")
                        .installs("a"))
                .containsExactly("a2");
    }

    @Test
    void aRollbackThatDoesNotSucceedCanBeCalledOff() {
        scene.csv(a2, "spec/replaces", "")
                .phase("a2", CsvPhase.Replacing)
                .running(a1)
                .csv(a1, "spec/replaces", "a2", "metadata/annotations/jolm.dev~1rolled-back-from", "a2")
                .neverSucceeded("a1");

        assertThat(scene.pin("a", "1").outcome("a")).isInstanceOf(GroupResolutionOutcome.Waiting.class);
        assertThat(scene.pin("a", "").installs("a")).containsExactly("a2");
    }

    @Test
    void takesAlongAnOperatorThatWasUpgradedWithItUnlessThatIsPinned() {
        upgradedTogether(ran(a2, ""), "install-1").pin("a", "1");

        assertThat(scene.installs("a")).containsExactly("a1", "b1");
        assertThat(scene.choices("a")).allMatch(SelectedBundle::rollback);
        assertThat(scene.notes("b")).isEmpty();
        assertThat(scene.pin("b", "2").unsatisfiable("a")).contains("roll back together once each is pinned");
        assertThat(scene.pin("b", "1").installs("a")).containsExactly("a1", "b1");
    }

    @Test
    void leavesAloneAnOperatorOfTheSameInstallPlanThatIsNotInTheWay() {
        Spec b1 = release("b1");
        Spec b2 = release("b2").replaces("b1").requires("a", ">=2.0.0");
        Spec c1 = release("c1");
        Spec c2 = release("c2").replaces("c1").requires("a", ">=1.0.0");
        upgradedTogether(ran(a2, ""), "install-1")
                .offer(a1, a2, b1, b2, c1, c2)
                .running(c2)
                .history("c", ran(c2, "").installedBy("install-1", InstallPlanApproval.NONE), ran(c1, ""))
                .pin("a", "1");

        assertThat(scene.installs("a")).containsExactlyInAnyOrder("a1", "b1");
    }

    @Test
    void leavesAloneAnOperatorThatWasUpgradedSeparately() {
        assertThat(upgradedTogether(ran(a2, ""), "install-2").pin("a", "1").unsatisfiable("a"))
                .contains("b2 requires");
    }

    @Test
    void anAbandonedUpgradeTakesAlongWhatNeedsIt() {
        upgradedTogether(abandoned(a2), "install-1")
                .csv(a1)
                .phase("a1", CsvPhase.Replacing)
                .neverSucceeded("a2")
                .annotate("a", UpgradeAnnotations.ON_FAILURE, "rollback");

        assertThat(scene.installs("a")).containsExactly("a1", "b1");
    }

    @Test
    void anOperatorThatIsFollowingAnotherBackCarriesOn() {
        Spec b1 = release("b1").requires("a", ">=1.0.0");
        Spec b2 = release("b2").replaces("b1").requires("a", ">=2.0.0");
        scene.offer(a1, a2, b1, b2)
                .running(a1)
                .pin("a", "1")
                .csv(b2, "spec/replaces", "")
                .phase("b2", CsvPhase.Replacing)
                .running(b1)
                .csv(b1, "spec/replaces", "b2", "metadata/annotations/jolm.dev~1rolled-back-from", "b2")
                .neverSucceeded("b1");

        assertThat(scene.outcome("b")).isInstanceOf(GroupResolutionOutcome.Waiting.class);
    }

    private Scene upgradedTogether(ReleaseHistoryEntry current, String planOfB) {
        Spec b1 = release("b1").requires("a", ">=1.0.0");
        Spec b2 = release("b2").replaces("b1").requires("a", ">=2.0.0");
        return scene.offer(a1, a2, b1, b2)
                .running(a2)
                .running(b2)
                .history("a", current.installedBy("install-1", InstallPlanApproval.NONE), ran(a1, ""))
                .history("b", ran(b2, "").installedBy(planOfB, InstallPlanApproval.NONE), ran(b1, ""));
    }

    private static ReleaseHistoryEntry ran(Spec release, String image) {
        return HistoryEntryConverter.newEntry(ClusterServiceVersion.of(release.csv(Scene.NAMESPACE)), image)
                .succeededAt("2026-01-01T00:00:00Z");
    }

    private static ReleaseHistoryEntry abandoned(Spec release) {
        return HistoryEntryConverter.newEntry(ClusterServiceVersion.of(release.csv(Scene.NAMESPACE)), "")
                .abandonedAt("2026-01-02T00:00:00Z", "", "Failed");
    }
}
