package dev.jolm.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanFindingTest {
    @Test
    void findingsWithOneCauseBecomeOneThatStillAwaitsAllTheirChanges() {
        List<PlanFinding> merged = PlanFinding.merged(List.of(
                denied("a", "quota").awaiting(PlanFinding.Awaited.apiGroup("one")),
                denied("b", "policy"),
                denied("c", "quota").awaiting(PlanFinding.Awaited.apiGroup("two")),
                denied("a", "quota")));

        assertThat(merged)
                .extracting(PlanFinding::message)
                .containsExactly("cannot write a, c: quota", "cannot write b: policy");
        assertThat(merged.get(0).awaits()).extracting(PlanFinding.Awaited::name).containsExactly("one", "two");
    }

    @Test
    void aRepeatedMessageIsLeftOnce() {
        var finding = new PlanFinding(PlanFinding.Reason.InvalidCsv, "no version");

        assertThat(PlanFinding.merged(List.of(finding, finding))).containsExactly(finding);
    }

    @Test
    void aLongListOfObjectsIsCut() {
        List<PlanFinding> many =
                IntStream.range(0, 40).mapToObj(i -> denied("o" + i, "quota")).toList();

        assertThat(PlanFinding.merged(many))
                .extracting(PlanFinding::message)
                .containsExactly("cannot write o0, o1, o2, o3, o4 and 35 more: quota");
    }

    private static PlanFinding denied(String object, String cause) {
        return PlanFinding.about(PlanFinding.Reason.ObjectRefused, "cannot write ", object, ": " + cause);
    }
}
