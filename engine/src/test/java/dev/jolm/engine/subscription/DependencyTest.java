package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.util.List;
import org.junit.jupiter.api.Test;

class DependencyTest {
    private static final ObjectKey X = new ObjectKey("olm", "x");
    private static final ObjectKey Y = new ObjectKey("olm", "y");
    private static final ObjectKey Z = new ObjectKey("olm", "z");

    private final Scene scene = new Scene();

    @Test
    void anUnmetRequirementFallsBackToAnOlderReleaseAndSaysSo() {
        scene.offer(release("a1"), release("a2").replaces("a1").requiresApi("G"))
                .subscribe("a");
        assertThat(scene.installs("a")).containsExactly("a1");
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.RequirementNotMet))
                .isEqualTo("a2 is held back. a2 requires API G.v1.example.com, which no catalog provides.");
    }

    @Test
    void theRequirersOwnCatalogComesFirstAndThenPriority() {
        Spec a1 = release("a1").requiresApi("G");
        scene.offer(X, 0, a1, release("c1").in("beta").provides("G"))
                .offer(Y, 100, release("b1").provides("G"))
                .offer(Z, 5, release("d1").provides("G"))
                .subscribe("a", "spec/source", "x");
        assertThat(scene.installs("a")).containsExactly("c1", "a1");

        assertThat(scene.offer(X, 0, a1).installs("a")).containsExactly("b1", "a1");
        SelectedBundle dependency = scene.choices("a").get(0);
        assertThat(dependency.catalog()).isEqualTo(Y);
        assertThat(dependency.channel()).isEqualTo("stable");
        assertThat(dependency.requirements()).isEmpty();
    }

    @Test
    void atEqualPriorityALocalCatalogComesFirstAndThenTheName() {
        scene.offer(release("a1").requiresApi("G"))
                .offer(Y, 0, release("b1").provides("G"))
                .offer(X, 0, release("c1").provides("G"))
                .subscribe("a");
        assertThat(scene.installs("a")).startsWith("c1");
        assertThat(scene.offer(
                                new ObjectKey(Scene.NAMESPACE, "z"),
                                0,
                                release("d1").provides("G"))
                        .installs("a"))
                .startsWith("d1");
    }

    @Test
    void defaultChannelsComeBeforePackageNames() {
        scene.offer(
                release("a1").requiresApi("G"),
                release("b1").in("alpha").provides("G"),
                release("c1").provides("G"));
        assertThat(scene.subscribe("a").installs("a")).containsExactly("c1", "a1");
    }

    @Test
    void anUpgradeWaitsForItsDependentAndThenBothMoveTogether() {
        Spec a1 = release("a1");
        Spec a2 = release("a2").replaces("a1");
        Spec b1 = release("b1").requires("a", "<2.0.0");
        scene.offer(a1, a2, b1).running(a1).running(b1);
        assertThat(scene.installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.Conflict))
                .isEqualTo("a2 is held back. Subscription b stays at b1. The installed b1 requires package a <2.0.0."
                        + " Only one release of package a can serve a namespace.");

        scene.offer(a1, a2, b1, release("b2").replaces("b1").requires("a", ">=2.0.0"));
        assertThat(scene.installs("b")).containsExactly("a2", "b2");
        assertThat(scene.groups()).containsExactly(List.of("a", "b"));
    }

    @Test
    void aChannelThatNeedsAnOlderDependencyChangesNothingAndNamesTheConflict() {
        Spec a12 = release("a12").version("1.2.0").replaces("a11");
        Spec b40 = release("b40").version("4.0.0").requires("a", "<1.3.0");
        Spec b41 = release("b41").version("4.1.0").in("next").replaces("b40").requires("a", "1.1.x");
        scene.offer(release("a11").version("1.1.0"), a12, b40, b41).running(a12).running(b40, "spec/channel", "next");
        assertThat(scene.installs("b")).isEmpty();
        assertThat(scene.note("b", UpgradeHeldBackNote.Reason.Conflict))
                .isEqualTo("b41 is held back. b41 requires package a 1.1.x, but Subscription a stays at a12.");
        assertThat(scene.notes("a")).isEmpty();
    }

    @Test
    void aCsvWithNoSubscriptionMeetsRequirementsAndIsNotUpgraded() {
        scene.offer(release("a1"), release("a2").replaces("a1"), release("b1").requires("a", ">=1.0.0"))
                .csv(release("a1"));
        assertThat(scene.subscribe("b").installs("b")).containsExactly("b1");
    }

    @Test
    void aCsvWithNoSubscriptionKeepsWhatItNeeds() {
        Spec a1 = release("a1").provides("G");
        scene.offer(a1, release("a2").replaces("a1"))
                .running(a1)
                .csv(release("b1").requiresApi("G"));
        assertThat(scene.installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.Conflict))
                .contains("b1 is installed without a Subscription", "which is provided by a1 and not by a2");
    }

    @Test
    void aMissingDependencyOfAnInstalledOperatorIsInstalledAgain() {
        Spec a1 = release("a1").requiresApi("G");
        assertThat(scene.offer(a1, release("b1").provides("G")).running(a1).installs("a"))
                .containsExactly("b1");
        assertThat(scene.phase("a1", CsvPhase.Pending).installs("a")).containsExactly("b1");
    }

    @Test
    void aReleaseMeetsItsOwnRequirementAndOneProviderServesAll() {
        scene.offer(
                release("a1")
                        .provides("Own")
                        .requiresApi("Own")
                        .requiresApi("G")
                        .requiresApi("H"),
                release("b1").provides("H"),
                release("c1").provides("G").provides("H"));
        assertThat(scene.subscribe("a").installs("a")).containsExactly("c1", "a1");
    }

    @Test
    void itBacktracksOverProviders() {
        scene.offer(
                release("a1").requiresApi("G").requires("d", "1.0.0"),
                release("b1").provides("G").requires("d", "2.0.0"),
                release("c1").provides("G"),
                release("d1"),
                release("d2").replaces("d1"));
        assertThat(scene.subscribe("a").installs("a")).containsExactly("c1", "d1", "a1");
    }

    @Test
    void aCycleOfRequirementsIsInstalledWhole() {
        scene.offer(release("a1").requires("b", "1.0.0"), release("b1").requires("a", "1.0.0"));
        assertThat(scene.subscribe("a").installs("a")).containsExactly("b1", "a1");
    }

    @Test
    void whenBestCandidatesExcludeEachOtherTheFirstNameWins() {
        scene.offer(
                release("a1"),
                release("a2").replaces("a1").provides("G"),
                release("b1"),
                release("b2").replaces("b1").provides("G"));
        scene.subscribe("b").subscribe("a");
        assertThat(scene.installs("a")).containsExactly("a2");
        assertThat(scene.installs("b")).containsExactly("b1");
        assertThat(scene.note("b", UpgradeHeldBackNote.Reason.Conflict))
                .contains("Subscription a, which takes precedence, selects a2");
    }

    @Test
    void aGeneratedSubscriptionMayComeBeforeOrAfterItsCsv() {
        Spec b1 = release("b1").requires("c", "1.0.0");
        Spec[] releases = {
            release("z1").requires("b", "1.0.0"), b1, release("b2").replaces("b1"), release("c1")
        };
        String[] generated = {"spec/startingCSV", "b1", "metadata/annotations/olm.generated-by", "install-1"};

        assertThat(new Scene().offer(releases).subscribe("z").installs("z")).containsExactly("c1", "b1", "z1");
        assertThat(new Scene()
                        .offer(releases)
                        .subscribe("z")
                        .subscribe("b", generated)
                        .installs("z"))
                .containsExactly("c1", "b1", "z1");
        scene.offer(releases).subscribe("z").csv(b1, "status/phase", "Pending");
        assertThat(scene.installs("z")).containsExactly("c1", "z1");
        assertThat(scene.subscribe("b", generated).installs("z")).containsExactly("c1", "z1");
    }

    @Test
    void groupsFollowRequirements() {
        scene.offer(
                release("a1").requiresApi("G"),
                release("b1"),
                release("c1").requiresApi("G"),
                release("g1").provides("G"));
        assertThat(scene.subscribe("a").subscribe("b").subscribe("c").groups())
                .containsExactly(List.of("a", "c"), List.of("b"));
    }

    @Test
    void anApiThatMovesToAnotherPackageTiesBothAndIsGivenUpFirst() {
        Spec b1 = release("b1").provides("G");
        scene.offer(release("a1").provides("G"), b1, release("b2").replaces("b1"))
                .subscribe("a")
                .running(b1);
        assertThat(scene.installs("a")).containsExactly("b2", "a1");
    }

    @Test
    void twoSubscriptionsToOnePackageShareARelease() {
        scene.offer(release("a1")).subscribe("a").subscribe("again", "spec/name", "a");
        assertThat(scene.choices("a"))
                .singleElement()
                .extracting(SelectedBundle::requirements)
                .isEqualTo(List.of("a", "again"));
    }
}
