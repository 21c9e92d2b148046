package dev.jolm.engine.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes to a CRD between two releases, and whether a cluster in use refuses them. */
class CrdUpgradeFindingsTest {
    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spec   | {type: integer}                    | {type: string}                      | ERROR
            status | {type: integer}                    | {type: string}                      | ERROR
            spec   | {type: number}                     | {type: integer}                     | ERROR
            spec   | {type: string}                     | {type: array, items: {type: string}} | ERROR
            spec   | {x-kubernetes-int-or-string: true} | {type: integer}                     | ERROR
            spec   | {type: boolean}                    | {x-kubernetes-int-or-string: true}  | ERROR
            spec   | {type: integer}                    | {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]} |
            spec   | {type: string, maxLength: 9}       | {type: string, maxLength: 3}        | ERROR
            spec   | {type: string}                     | {type: string, pattern: '^a'}       | WARNING
            spec   | {type: string, pattern: '^a'}      | {type: string}                      |
            spec   | {type: string}                     | {type: string, enum: [a]}           | WARNING
            spec   | {type: object}                     | {type: object, required: [a], properties: {a: {type: string}}} | ERROR
            spec   | {type: object, x-kubernetes-preserve-unknown-fields: true}  | {type: object, required: [a], properties: {a: {type: string}}} | WARNING
            spec   | {type: object, properties: {a: {type: string}}}             | {type: object, required: [a], properties: {a: {type: string}}} | WARNING
            spec   | {type: object, properties: {a: {type: string, default: x}}} | {type: object, required: [a], properties: {a: {type: string}}} |
            spec   | {type: object, properties: {a: {type: string}}}             | {type: object} | WARNING
            status | {type: object, properties: {a: {type: string}}}             | {type: object} |
            """)
    void gradesEachChangeOfAField(String parent, String before, String after, FindingSeverity expected) {
        Widgets widgets = Widgets.in(temp);
        String line = parent.equals("spec")
                ? "                field: %s"
                : "            status: {type: object, properties: {field: %s}}";
        Path older = temp.resolve("1.0.0").resolve(Widgets.CRD);
        Widgets.write(older, Widgets.read(older) + line.formatted(before));

        assertThat(widgets.append(Widgets.CRD, line.formatted(after)).check("").findings())
                .extracting(CheckFinding::level)
                .isEqualTo(expected == null ? List.of() : List.of(expected));
    }

    @Test
    void aConversionWebhookMayFixWhatIsRetyped() {
        CheckReport report = retyped().append(Widgets.CSV, """
                  webhookdefinitions:
                    - {type: ConversionWebhook, generateName: convert, deploymentName: widget, sideEffects: None,
                       admissionReviewVersions: [v1], conversionCRDs: [widgets.example.com]}
                """).check("");

        assertThat(Widgets.ids(report)).containsExactly("crd-schema-narrowed");
    }

    @Test
    void followsASkipRangeAndReportsAChangeOnce() {
        Widgets widgets = retyped().change(Widgets.CSV, "capabilities: Basic Install", "olm.skipRange: <1.1.0");
        addRelease("0.9.0");
        Path middle = temp.resolve("1.0.0").resolve(Widgets.CSV);
        Widgets.write(middle, Widgets.read(middle) + "  replaces: widget.v0.9.0\n");

        assertThat(refusals(widgets)).singleElement().asString().startsWith("since widget.v1.0.0");

        // The field is now gone in between, so only the jump meets the old type.
        Path crd = temp.resolve("1.0.0").resolve(Widgets.CRD);
        Widgets.write(crd, Widgets.read(crd).replaceAll(" *colour:.*\n", ""));

        assertThat(refusals(widgets))
                .singleElement()
                .asString()
                .startsWith("since widget.v0.9.0")
                .contains("spec.colour changes from string to boolean");
    }

    @Test
    void aWarningFromOneReleaseDoesNotHideTheErrorFromAnother() {
        String field = "                field: {type: object%s}";
        Widgets widgets = Widgets.in(temp)
                .change(Widgets.CSV, "capabilities: Basic Install", "olm.skipRange: <1.1.0")
                .append(Widgets.CRD, field.formatted(", required: [a], properties: {a: {type: string}}"));
        addRelease("0.9.0");
        Path middle = temp.resolve("1.0.0").resolve(Widgets.CSV);
        Widgets.write(middle, Widgets.read(middle) + "  replaces: widget.v0.9.0\n");
        Map.of("0.9.0", "", "1.0.0", ", properties: {a: {type: string}}").forEach((version, rest) -> {
            Path crd = temp.resolve(version).resolve(Widgets.CRD);
            Widgets.write(crd, Widgets.read(crd) + field.formatted(rest));
        });

        assertThat(refusals(widgets)).singleElement().asString().startsWith("since widget.v0.9.0");
    }

    @Test
    void aNewStorageVersionThatLacksAFieldIsAWarning() {
        Widgets widgets = Widgets.in(temp)
                .change(Widgets.CRD, "storage: true", "storage: false")
                .append(
                        Widgets.CRD,
                        "    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object}}}}}");

        assertThat(widgets.check("").findings()).singleElement().satisfies(finding -> {
            assertThat(finding.rule()).isEqualTo(CheckRule.CRD_SCHEMA_NARROWED);
            assertThat(finding.cause()).contains("spec.size does not fit the new storage version v2");
        });
    }

    private Widgets retyped() {
        return Widgets.in(temp).change(Widgets.CRD, "type: string, enum: [red, green]", "type: boolean");
    }

    private void addRelease(String version) {
        for (String file : List.of(Widgets.CSV, Widgets.CRD, Widgets.ANNOTATIONS)) {
            Widgets.write(
                    temp.resolve(version).resolve(file),
                    Widgets.read(temp.resolve("1.0.0").resolve(file)).replace("1.0.0", version));
        }
    }

    private static List<String> refusals(Widgets widgets) {
        return widgets.check("").findings().stream()
                .filter(finding -> finding.rule() == CheckRule.CRD_UPGRADE_REFUSED)
                .map(CheckFinding::cause)
                .toList();
    }
}
