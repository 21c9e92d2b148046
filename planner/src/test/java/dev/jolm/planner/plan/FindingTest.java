package dev.jolm.planner.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FindingTest {
    @Test
    void findingsWithOneCauseBecomeOneThatStillAwaitsAllTheirChanges() {
        List<Finding> merged = Finding.merged(List.of(
                denied("a", "quota").awaiting(Finding.Awaited.apiGroup("one")),
                denied("b", "policy"),
                denied("c", "quota").awaiting(Finding.Awaited.apiGroup("two")),
                denied("a", "quota")));

        assertThat(merged)
                .extracting(Finding::message)
                .containsExactly("cannot write a, c: quota", "cannot write b: policy");
        assertThat(merged.get(0).awaits()).extracting(Finding.Awaited::name).containsExactly("one", "two");
    }

    @Test
    void aRepeatedMessageIsLeftOnce() {
        var finding = new Finding(Finding.Reason.InvalidCsv, "no version");

        assertThat(Finding.merged(List.of(finding, finding))).containsExactly(finding);
    }

    @Test
    void aLongListOfObjectsIsCut() {
        List<Finding> many =
                IntStream.range(0, 40).mapToObj(i -> denied("o" + i, "quota")).toList();

        assertThat(Finding.merged(many))
                .extracting(Finding::message)
                .containsExactly("cannot write o0, o1, o2, o3, o4 and 35 more: quota");
    }

    private static Finding denied(String object, String cause) {
        return Finding.about(Finding.Reason.ObjectRefused, "cannot write ", object, ": " + cause);
    }
}
