package dev.jolm.engine.subscription;

import static dev.jolm.engine.subscription.Spec.release;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.resolve.SelectedBundle;
import java.util.List;
import org.junit.jupiter.api.Test;

class UpgradeSimulatorTest {
    private final Spec a1 = release("a1");
    private final Scene scene =
            new Scene().offer(a1, release("a2").replaces("a1"), release("a3").replaces("a2"), release("b1"));

    @Test
    void itFollowsAChannelToItsHeadOneStepAtATime() {
        UpgradeSimulator.UpgradePath path =
                simulator(scene.running(a1).subscribe("b")).run(group -> true, 10);

        assertThat(installs(path)).containsExactly("a2 b1", "a3");
        assertThat(path.truncated()).isFalse();
        assertThat(Scene.resolved(path.end(), "a").installed().name()).isEqualTo("a3");
    }

    @Test
    void aCsvThatWasExportedFromAClusterCountsAsInstalled() {
        var exported = new UpgradeSimulator.Bundles() {
            @Override
            public ObjectNode csv(SelectedBundle choice, ResolvedRelease release) {
                ObjectNode csv = UpgradeSimulator.csvOf(choice.bundle());
                csv.withObject("/metadata/labels").put(Labels.COPIED_FROM, "elsewhere");
                csv.withObject("/metadata/annotations").put(Labels.OPERATOR_NAMESPACE, "elsewhere");
                return csv;
            }
        };
        scene.running(a1);

        assertThat(installs(new UpgradeSimulator(scene.scope(), scene.subscriptionList(), scene.csvList(), exported)
                        .run(group -> true, 10)))
                .containsExactly("a2", "a3");
    }

    @Test
    void itStopsAtItsLimitAndSaysSo() {
        UpgradeSimulator.UpgradePath path = simulator(scene.running(a1)).run(group -> true, 1);

        assertThat(installs(path)).containsExactly("a2");
        assertThat(path.truncated()).isTrue();
    }

    @Test
    void aGroupThatIsNotApprovedStaysAsItIs() {
        UpgradeSimulator.UpgradePath path =
                simulator(scene.running(a1).subscribe("b")).run(group -> group.includes("b"), 10);

        assertThat(path.steps()).hasSize(1);
        assertThat(Scene.resolved(path.end(), "a").installed().name()).isEqualTo("a1");
    }

    @Test
    void aNewDependencyChoosesAfterTheOperatorThatNeedsItAsOnACluster() {
        Spec z1 = release("z1").requires("a", "1.0.0");
        scene.offer(
                        a1,
                        release("a2").replaces("a1").provides("G"),
                        z1,
                        release("z2").replaces("z1").provides("G"))
                .subscribe("z", "spec/startingCSV", "z1");

        assertThat(installs(simulator(scene).run(group -> true, 10))).containsExactly("a1 z1", "z2");
    }

    @Test
    void aRollbackOfAnUnfinishedUpgradeLeavesOneCsv() {
        Spec a2 = release("a2").replaces("a1");
        scene.csv(a1)
                .phase("a1", CsvPhase.Replacing)
                .running(a2)
                .neverSucceeded("a2")
                .pin("a", "1.0.0");

        UpgradeSimulator.UpgradePath path = simulator(scene).run(group -> true, 10);

        assertThat(installs(path)).containsExactly("a1");
        assertThat(Scene.resolved(path.end(), "a").replaced()).isEmpty();
    }

    private static UpgradeSimulator simulator(Scene scene) {
        return new UpgradeSimulator(
                scene.scope(), scene.subscriptionList(), scene.csvList(), UpgradeSimulator.Bundles.FROM_CATALOGS);
    }

    private static List<String> installs(UpgradeSimulator.UpgradePath path) {
        return path.steps().stream()
                .map(step -> step.stream()
                        .flatMap(group -> group.outcome().choices().stream())
                        .map(choice -> choice.bundle().name())
                        .collect(joining(" ")))
                .toList();
    }
}
