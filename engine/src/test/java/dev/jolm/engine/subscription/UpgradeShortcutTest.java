package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import org.junit.jupiter.api.Test;

class UpgradeShortcutTest {
    private final Spec a1 = release("a1");
    private final Spec a2 = release("a2").replaces("a1");
    private final Spec a3 = release("a3").replaces("a2");
    private final Spec a4 = release("a4").replaces("a3");
    private final Scene scene = new Scene().running(a1);

    @Test
    void anUninstallableReleaseIsPassedOverOnlyIfALaterOneLeadsOn() {
        scene.uninstallable.add(new BundleId(Scene.MAIN, "a", "a2"));

        assertThat(scene.offer(a1, a2).installs("a")).containsExactly("a2");
        assertThat(scene.offer(a1, a2, a3, a4).installs("a")).containsExactly("a3");
        assertThat(scene.pin("a", "4").installs("a")).containsExactly("a3");
        assertThat(scene.pin("a", "2").installs("a")).containsExactly("a2");
    }

    @Test
    void anAddedEdgeAppliesOnlyFromItsStartAndTowardThePin() {
        scene.offer(a3, a4);
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.HeadUnreachable)).contains(AddedUpgradeEdge.ANNOTATION);
        assertThat(scene.annotate("a", AddedUpgradeEdge.ANNOTATION, "2.0.0 -> 3.0.0")
                        .installs("a"))
                .isEmpty();

        assertThat(scene.annotate("a", AddedUpgradeEdge.ANNOTATION, "1.0.0 -> 3.0.0")
                        .installs("a"))
                .containsExactly("a3");
        assertThat(scene.pin("a", "4").installs("a")).containsExactly("a3");
        assertThat(scene.pin("a", "1").installs("a")).isEmpty();
    }

    @Test
    void anAddedEdgeToAMissingReleaseSaysSo() {
        scene.offer(a1, a2).annotate("a", AddedUpgradeEdge.ANNOTATION, "1.0.0 -> 9.0.0");

        assertThat(scene.prevented("a").message()).contains("leads to version 9.0.0, which channel stable");
    }
}
