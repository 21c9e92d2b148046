package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import org.junit.jupiter.api.Test;

class MissingDependencyPrioritizerTest {
    private static final String[] MANUAL = {"spec/installPlanApproval", "Manual"};

    private final Spec a1 = release("a1").requiresApi("Db");
    private final Spec db1 = release("d1").provides("Db");
    private final Scene scene = new Scene();

    @Test
    void aManualUpgradeWaitsForTheRepair() {
        scene.offer(a1, db1, release("a2").replaces("a1").requiresApi("Db")).running(a1, MANUAL);

        assertThat(scene.installs("a")).containsExactly("d1");
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.AwaitingDependency))
                .contains("a2");
    }

    @Test
    void anAutomaticUpgradeComesWithTheRepair() {
        scene.offer(a1, db1, release("a2").replaces("a1").requiresApi("Db")).running(a1);

        assertThat(scene.installs("a")).containsExactly("d1", "a2");
    }

    @Test
    void anUpgradeThatIsTheOnlyRepairGoesAhead() {
        scene.offer(
                        a1,
                        release("e1").provides("Store"),
                        release("a2").replaces("a1").requiresApi("Store"))
                .running(a1, MANUAL);

        assertThat(scene.installs("a")).containsExactly("e1", "a2");
    }

    @Test
    void noPackageIsInstalledThatTheUpgradeDoesWithout() {
        scene.offer(
                        a1,
                        db1,
                        release("e1").provides("Store"),
                        release("a2").replaces("a1").requiresApi("Store"))
                .running(a1, MANUAL);

        assertThat(scene.installs("a")).containsExactly("e1", "a2");
    }
}
