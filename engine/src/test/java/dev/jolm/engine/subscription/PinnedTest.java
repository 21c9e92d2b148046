package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Version;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PinnedTest {
    private final Scene scene = new Scene();

    private static Spec[] line() {
        return new Spec[] {
            release("a1"),
            release("a2").replaces("a1"),
            release("a3").replaces("a2"),
            release("a4").replaces("a3")
        };
    }

    @Test
    void aFreshInstallTakesTheNewestInsideAndTellsOfTheHead() {
        scene.offer(line()).subscribe("a").pin("a", "<4");

        assertThat(scene.installs("a")).containsExactly("a3");
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.Pinned))
                .startsWith("a4 (version 4.0.0) is available, but does not match jolm.dev/version \"<4\"");
    }

    @Test
    void upgradesStopAtTheEdge() {
        assertThat(scene.offer(line()).running(release("a1")).pin("a", "<=2").installs("a"))
                .containsExactly("a2");
        assertThat(new Scene()
                        .offer(line())
                        .running(release("a2"))
                        .pin("a", "<=2")
                        .installs("a"))
                .isEmpty();
    }

    @Test
    void passesThroughReleasesOutsideOnlyWhereTheGraphForcesIt() {
        assertThat(scene.offer(line()).running(release("a1")).pin("a", "3").installs("a"))
                .containsExactly("a2");

        scene.offer(
                release("a1"),
                release("a2").replaces("a1"),
                release("a3").replaces("a2").skipRange("<3.0.0"));
        assertThat(scene.installs("a")).containsExactly("a3");
    }

    @Test
    void whatIsInsideNeverLeaves() {
        scene.offer(line()).running(release("a1")).pin("a", "!=2");

        assertThat(scene.installs("a")).isEmpty();
        assertThat(scene.note("a", UpgradeHeldBackNote.Reason.HeadUnreachable))
                .contains("a4 matches", "without leaving the pinned range");
    }

    @Test
    void anEdgeThatJumpsOverThePinDoesNotHideThePathToIt() {
        scene.offer(
                        release("a1"),
                        release("a2").replaces("a1"),
                        release("a3").replaces("a2"),
                        release("a4").replaces("a1").skips("a2", "a3").skipRange("<4.0.0"))
                .running(release("a1"))
                .pin("a", "3");

        assertThat(scene.installs("a")).containsExactly("a2");
    }

    @Test
    void aSkipInsideThePinCounts() {
        scene.offer(
                        release("a1"),
                        release("a2").replaces("a1"),
                        release("a3").replaces("a1").skips("a2").minKubeVersion("9.0.0"))
                .subscribe("a")
                .pin("a", "<4");
        scene.kubeVersion = Version.parse("1.30.0");

        assertThat(scene.installs("a")).containsExactly("a1");
    }

    @Test
    void startingCsvCountsOnlyInsideThePin() {
        scene.offer(line()).subscribe("a", "spec/startingCSV", "a2");

        assertThat(scene.pin("a", "<4").installs("a")).containsExactly("a2");
        assertThat(scene.pin("a", "1").installs("a")).containsExactly("a1");
        assertThat(scene.pin("a", "3").installs("a")).containsExactly("a3");
    }

    @Test
    void findsTheChannelUnlessOneIsNamed() {
        scene.offer(release("a1"), release("a2").in("fast")).subscribe("a").pin("a", "2");
        assertThat(scene.unsatisfiable("a")).contains("Channel fast has one", "Available versions: 1.0.0.");

        assertThat(scene.subscribe("a", "spec/channel", "").pin("a", "2").installs("a"))
                .containsExactly("a2");
    }

    @Test
    void explainsAPinThatCannotBeFollowed() {
        scene.offer(line()).running(release("a2"));

        assertThat(scene.pin("a", "newest").prevented("a").message())
                .contains("neither a version nor a range", "Available versions: 4.0.0, 3.0.0, 2.0.0, 1.0.0.");
        assertThat(scene.pin("a", "7.x").unsatisfiable("a")).contains("no release of a", "Available versions: 4.0.0");
        assertThat(scene.offer(release("a4")).pin("a", "4").unsatisfiable("a")).contains("no upgrade path", "from a2");
    }

    @Test
    void dependentsRespectIt() {
        scene.offer(
                        release("a1"),
                        release("a2").replaces("a1"),
                        release("b1").requires("a", ">=1.0.0"),
                        release("b2").replaces("b1").requires("a", ">=2.0.0"))
                .running(release("a1"))
                .pin("a", "1")
                .subscribe("b");

        assertThat(scene.installs("b")).containsExactly("b1");
        assertThat(scene.notes("b").get(0).message()).contains("b2 is held back", "jolm.dev/version \"1\"");
    }

    @Test
    void everyWalkOnARandomGraphEndsAtTheNewestThatItCanReachInsideThePin() {
        for (int seed = 0; seed < 100; seed++) {
            var random = new Random(seed);
            Spec[] releases = new Spec[8];
            for (int i = 0; i < releases.length; i++) {
                releases[i] = release("a" + (i + 1)).replaces(i == 0 ? "" : "a" + i);
                if (random.nextInt(3) == 0) {
                    releases[i].skipRange(">=" + (1 + random.nextInt(8)) + ".0.0");
                }
            }
            int low = 1 + random.nextInt(8);
            int high = low + random.nextInt(9 - low);
            List<Integer> walk = new ArrayList<>(List.of(1 + random.nextInt(8)));
            for (int step = 0; step < 10; step++) {
                new Scene()
                        .offer(releases)
                        .running(release("a" + walk.get(walk.size() - 1)))
                        .pin("a", ">=" + low + " <=" + high)
                        .installs("a")
                        .forEach(name -> walk.add(Integer.parseInt(name.substring(1))));
            }

            assertThat(walk).as("seed %d", seed).endsWith(high).doesNotHaveDuplicates();
            assertThat(walk.stream().skip(1)).as("seed %d", seed).allMatch(version -> version <= high);
        }
    }
}
