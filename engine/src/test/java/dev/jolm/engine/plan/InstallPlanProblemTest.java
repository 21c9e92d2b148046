package dev.jolm.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InstallPlanProblemTest {
    @Test
    void findingsWithOneCauseBecomeOneThatStillAwaitsAllTheirChanges() {
        List<InstallPlanProblem> merged = InstallPlanProblem.merged(List.of(
                denied("a", "quota").awaiting(InstallPlanProblem.Awaited.apiGroup("one")),
                denied("b", "policy"),
                denied("c", "quota").awaiting(InstallPlanProblem.Awaited.apiGroup("two")),
                denied("a", "quota")));

        assertThat(merged)
                .extracting(InstallPlanProblem::message)
                .containsExactly("cannot write a, c: quota", "cannot write b: policy");
        assertThat(merged.get(0).awaits())
                .extracting(InstallPlanProblem.Awaited::name)
                .containsExactly("one", "two");
    }

    @Test
    void aRepeatedMessageIsLeftOnce() {
        var finding = new InstallPlanProblem(InstallPlanProblem.Reason.InvalidCsv, "no version");

        assertThat(InstallPlanProblem.merged(List.of(finding, finding))).containsExactly(finding);
    }

    @Test
    void aLongListOfObjectsIsCut() {
        List<InstallPlanProblem> many =
                IntStream.range(0, 40).mapToObj(i -> denied("o" + i, "quota")).toList();

        assertThat(InstallPlanProblem.merged(many))
                .extracting(InstallPlanProblem::message)
                .containsExactly("cannot write o0, o1, o2, o3, o4 and 35 more: quota");
    }

    private static InstallPlanProblem denied(String object, String cause) {
        return InstallPlanProblem.about(InstallPlanProblem.Reason.ObjectRefused, "cannot write ", object, ": " + cause);
    }
}
