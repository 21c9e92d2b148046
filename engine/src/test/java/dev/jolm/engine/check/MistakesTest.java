package dev.jolm.engine.check;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One mistake at a time, from the table in mistakes.yaml. */
class MistakesTest {
    @TempDir
    Path temp;

    record Mistake(
            List<String> finds,
            String in,
            String change,
            String to,
            String append,
            String at,
            String says,
            String kube) {}

    static Stream<Mistake> mistakes() {
        return Json.items(Yaml.read(Path.of("src/test/resources/mistakes.yaml"))
                        .get(0)
                        .json())
                .map(item -> Json.bind(item, Mistake.class, "case"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void findsJustThatMistake(Mistake mistake) {
        Widgets widgets = Widgets.in(temp);
        String file = mistake.in.isEmpty() ? Widgets.CSV : mistake.in;
        (mistake.change.isEmpty() ? widgets.append(file, mistake.to) : widgets.change(file, mistake.change, mistake.to))
                .append(file, mistake.append);

        CheckReport report = widgets.check(mistake.kube);

        assertThat(Widgets.ids(report))
                .as("%s gave %s", mistake, report)
                .containsExactlyInAnyOrderElementsOf(mistake.finds);
        if (!mistake.finds.isEmpty()) {
            CheckFinding first = report.findings().stream()
                    .filter(finding -> finding.rule().id().equals(mistake.finds.get(0)))
                    .findFirst()
                    .orElseThrow();
            assertThat(first.cause() + "; " + first.fix()).contains(mistake.says);
            if (!mistake.at.isEmpty()) {
                assertThat(Widgets.lineAt(first.location())).contains(mistake.at);
            }
        }
    }

    @Test
    void everyRuleHasACase() {
        Set<String> covered =
                mistakes().flatMap(mistake -> mistake.finds.stream()).collect(toSet());

        // One needs a registry, and the other's bundle is too large for the table.
        assertThat(CheckRule.values())
                .filteredOn(rule -> !covered.contains(rule.id()))
                .containsExactly(CheckRule.BUNDLE_IMAGE_UNREADABLE, CheckRule.UPSTREAM_SIZE);
    }

    @Test
    void warnsOfABundleThatUpstreamCannotUnpack() {
        byte[] noise = new byte[800_000];
        new Random(1).nextBytes(noise);

        CheckReport report = Widgets.in(temp)
                .change(Widgets.CSV, "AAAA", "'" + Base64.getEncoder().encodeToString(noise) + "'")
                .check("");

        assertThat(Widgets.ids(report)).containsExactly("upstream-size");
    }

    @Test
    void everyIdIsInTheManualWithItsLevel() {
        List<String> listed = Pattern.compile("(?m)^\\| `([a-z-]+)` \\| (error|warning|note)")
                .matcher(Widgets.read(Path.of("../docs/reference/check.md")))
                .results()
                .map(row -> row.group(1) + " " + row.group(2))
                .toList();

        assertThat(listed)
                .containsExactlyInAnyOrderElementsOf(Stream.of(CheckRule.values())
                        .map(rule -> rule.id() + " " + rule.level())
                        .toList());
    }
}
