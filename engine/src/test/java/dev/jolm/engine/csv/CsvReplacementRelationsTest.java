package dev.jolm.engine.csv;

import static dev.jolm.engine.csv.Csvs.csv;
import static dev.jolm.engine.csv.Csvs.lineage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvReplacementRelationsTest {
    private static final String OWNS =
            "customresourcedefinitions: {owned: [{name: as.example.com, version: v1, kind: A}]}";

    @Test
    void aSuccessorThatHasMovedOnStillCountsAsSucceeded() {
        CsvReplacementRelations oldest = lineage(
                csv("a", ""),
                csv("b", "replaces: a", "{phase: Replacing, conditions: [{phase: Succeeded}]}"),
                csv("c", "replaces: b"));

        assertThat(oldest.later()).extracting(Resource::name).containsExactly("b", "c");
        assertThat(oldest.replacementState(false, List.of(), any -> Optional.empty())
                        .successor())
                .isEqualTo(CsvReplacementState.Successor.SUCCEEDED);
    }

    @Test
    void aSelfReferenceIsIgnoredAndARingIsCutAtItsOldest() {
        ClusterServiceVersion a = csv("a", "replaces: b");
        ClusterServiceVersion b = csv("b", "replaces: a");

        assertThat(lineage(csv("c", "replaces: c")).earlier()).isEmpty();
        assertThat(lineage(a, b).earlier()).isEmpty();
        assertThat(lineage(b, a).earlier()).containsExactly(a);
        assertThat(lineage(csv("c", "replaces: b"), a, b).earlier()).containsExactly(b, a);
    }

    @Test
    void aCrdStaysWithTheOwnerThatRunsAndElseWithTheOlder() {
        ClusterServiceVersion running = csv("z", OWNS, "{phase: Succeeded}");

        assertThat(lineage(csv("a", OWNS), running).crdConflict())
                .get()
                .asString()
                .contains("as.example.com", "team/z");
        assertThat(lineage(running, csv("a", OWNS)).crdConflict()).isEmpty();
        assertThat(lineage(csv("a", OWNS), csv("b", OWNS)).crdConflict()).isEmpty();
        assertThat(lineage(csv("b", OWNS), csv("a", OWNS)).crdConflict()).isPresent();
        assertThat(lineage(csv("b", OWNS + ", replaces: y"), csv("y", "replaces: z"), running)
                        .crdConflict())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"b, true", "a, true", "gone, true", "c, false", "other, false"})
    void takesWhatIsItsOwnAnEarlierReleasesOrAbandoned(String owner, boolean taken) {
        CsvReplacementRelations lineage =
                lineage(csv("b", "replaces: a"), csv("a", ""), csv("c", "replaces: b"), csv("other", ""));

        assertThat(lineage.mayAdopt(new KubeObject(
                        Labels.ownedBy(csv(owner, ""), BuiltInTypes.DEPLOYMENT.newObject("team", "app")))))
                .isEqualTo(taken);
    }
}
