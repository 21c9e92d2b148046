package dev.jolm.engine.check.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportsTest {
    private static final CheckReport REPORT = new CheckReport(
            List.of(
                    CheckFinding.of(
                            CheckRule.UNUSABLE,
                            new SourceLocation("my bundles/a:1", 0),
                            "a",
                            "see [here](target)\nnow",
                            "mend it"),
                    CheckFinding.of(
                            CheckRule.CHANNELS, new SourceLocation("./a/1/x.yaml", 3), "a", "no channel", "add one"),
                    CheckFinding.of(
                            CheckRule.CHANNELS, new SourceLocation("/a/2/x.yaml", 4), "a", "no channel", "add one")),
            2,
            0,
            1,
            0);

    @Test
    void textShowsARepeatedFindingOnceAndErrorsLast() {
        assertThat(TextReportFormatter.lines(REPORT))
                .containsExactly(
                        "/a/2/x.yaml:4: warning: no channel [channels]",
                        "    fix: add one",
                        "    also at ./a/1/x.yaml:3",
                        "my bundles/a:1: error: see [here](target) now [unusable]",
                        "    fix: mend it",
                        "Checked 2 bundles: 1 error, 2 warnings, 1 silenced");
    }

    @Test
    void jsonHasEveryFinding() {
        JsonNode json = JsonReportFormatter.of(REPORT);

        assertThat(json.path("findings")).hasSize(3);
        assertThat(json.at("/findings/1"))
                .isEqualTo(
                        Yaml.object(
                                "{id: channels, level: warning, package: a, file: ./a/1/x.yaml, line: 3, cause: no channel, fix: add one}"));
        assertThat(json.path("passed").asBoolean(true)).isFalse();
    }

    @Test
    void sarifHasUrisRegionsOnlyForLinesAndNoLinks() {
        JsonNode run = SarifReportFormatter.of(REPORT, "1.0").at("/runs/0");

        assertThat(run.findValuesAsText("uri"))
                .containsExactly("my%20bundles/a%3A1", "a/1/x.yaml", "file:///a/2/x.yaml");
        assertThat(run.findValuesAsText("startLine")).containsExactly("3", "4");
        assertThat(run.at("/results/0/message/text").asText()).isEqualTo("see [here] (target) now. Fix: mend it.");
        assertThat(run.path("results"))
                .allSatisfy(result -> assertThat(run.at("/tool/driver/rules/" + result.path("ruleIndex") + "/id"))
                        .isEqualTo(result.path("ruleId")));
    }
}
