package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cluster's version, the group's install mode, and operators that serve from other namespaces. */
class ClusterFitTest {
    private final Scene scene = new Scene();

    @Test
    void aHeadThatNeedsANewerKubernetesIsHeldBack() {
        Spec a1 = release("a1").minKubeVersion("1.20.0");
        scene.kubeVersion = Version.parseTolerant("v1.30.2-gke.100");
        scene.offer(a1, release("a2").replaces("a1").minKubeVersion("1.33")).subscribe("a");
        String why =
                "a2 is held back. a2 needs Kubernetes 1.33.0 or newer (minKubeVersion), and the cluster runs 1.30.2.";
        assertThat(scene.installs("a")).containsExactly("a1");
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.KubernetesTooOld)).isEqualTo(why);
        assertThat(scene.running(a1).installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.KubernetesTooOld)).isEqualTo(why);
    }

    @ParameterizedTest
    @CsvSource({"v1.12, v1.12.4+a532756", "1.12, 1.12.0", "1.30.2, v1.30.2-gke.100", "1.12.0-0, 1.12.0", "'', 1.0.0"})
    void versionsCompareByTheirNumbers(String minimum, String cluster) {
        scene.kubeVersion = Version.parseTolerant(cluster);
        assertThat(scene.offer(release("a1").minKubeVersion(minimum))
                        .subscribe("a")
                        .installs("a"))
                .containsExactly("a1");
    }

    @Test
    void textThatIsNoVersionIsRefused() {
        assertThat(scene.offer(release("a1").minKubeVersion("latest"))
                        .subscribe("a")
                        .prevented("a")
                        .message())
                .contains("a1", "spec.minKubeVersion \"latest\" is not a version; use a value such as 1.2.3");
    }

    @Test
    void whatIsLearntFromTheBundleOverridesTheCatalog() {
        scene.kubeVersion = Version.parse("1.30.0");
        scene.offer(release("a1").minKubeVersion("1.99"), release("a2").replaces("a1"))
                .subscribe("a");
        assertThat(scene.installs("a")).containsExactly("a2");
        scene.learnt.put(new BundleId(Scene.MAIN, "a", "a2"), new BundleClusterRequirements("1.31", Set.of()));
        assertThat(scene.unsatisfiable("a"))
                .contains("none of the 2 releases", "1.31.0", "1.30.0", "Upgrade the cluster");
        scene.learnt.put(new BundleId(Scene.MAIN, "a", "a1"), new BundleClusterRequirements("", Set.of()));
        assertThat(scene.installs("a")).containsExactly("a1");
    }

    @Test
    void eachCauseGetsItsOwnNote() {
        scene.kubeVersion = Version.parse("1.30.0");
        scene.installModes = Set.of(InstallMode.OwnNamespace);
        scene.offer(
                release("a1").supports(InstallMode.OwnNamespace),
                release("a2").replaces("a1").supports(InstallMode.AllNamespaces),
                release("a3").replaces("a2").minKubeVersion("1.31"),
                release("a4").replaces("a3").minKubeVersion("1.32"));
        assertThat(scene.subscribe("a").installs("a")).containsExactly("a1");
        assertThat(scene.notes("a"))
                .extracting(UpgradeHeldBackNote::reason)
                .containsExactly(
                        UpgradeHeldBackNote.Reason.KubernetesTooOld, UpgradeHeldBackNote.Reason.UnsupportedInstallMode);
    }

    @Test
    void aDependencyWithAnotherInstallModeIsNamedUnlessItServesAlready() {
        Spec b1 = release("b1").provides("G").supports(InstallMode.AllNamespaces);
        scene.installModes = Set.of(InstallMode.OwnNamespace);
        scene.offer(release("a1").requiresApi("G").supports(InstallMode.OwnNamespace), b1)
                .subscribe("a");
        assertThat(scene.unsatisfiable("a"))
                .startsWith("a1 requires API G.v1.example.com, which is provided by b1."
                        + " b1 supports only install mode AllNamespaces, and the OperatorGroup needs OwnNamespace.")
                .contains("another namespace");
        assertThat(scene.servedBy(b1).installs("a")).containsExactly("a1");
    }

    @Test
    void aServingOperatorsRequirementsAreNotOursAndItTiesNobody() {
        scene.offer(
                        release("a1").requiresApi("G"),
                        release("c1").requiresApi("G"),
                        release("h1").provides("H"))
                .servedBy(release("b1").provides("G").requiresApi("H"))
                .subscribe("a")
                .subscribe("c");
        assertThat(scene.installs("a")).containsExactly("a1");
        assertThat(scene.groups()).hasSize(2);
    }

    @Test
    void whatAlreadyServesIsNotInstalledASecondTimeNorEvadedByAnOldRelease() {
        Spec a2 = release("a2").replaces("a1").provides("G");
        scene.offer(release("a1"), a2, release("b1").provides("G"))
                .servedBy(a2)
                .subscribe("a")
                .subscribe("b");
        assertThat(scene.unsatisfiable("a"))
                .contains("a2 in namespace operators already serves this namespace", "delete this Subscription");
        assertThat(scene.unsatisfiable("b"))
                .contains("API G.v1.example.com can have only one provider", "a2 in namespace operators");
    }

    @Test
    void whatIsInstalledHereIsNotHeldUpByOneThatServesToo() {
        Spec a1 = release("a1").provides("G");
        Spec a2 = release("a2").replaces("a1").provides("G").provides("H");
        assertThat(scene.offer(a1, a2).running(a1).servedBy(a2).installs("a")).containsExactly("a2");
    }
}
