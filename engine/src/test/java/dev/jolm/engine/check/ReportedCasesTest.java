package dev.jolm.engine.check;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Five installs that hung under upstream OLM: each on a small bundle with the same trait, and on the bundle of its report. */
class ReportedCasesTest {
    @TempDir
    Path temp;

    @Test
    void missingPermission() {
        Widgets widgets = Widgets.in(temp)
                .change(Widgets.CSV, "resources: [widgets]", "resources: [gadgets]")
                .change(Widgets.CSV, "  installModes:\n    - {type: AllNamespaces, supported: true}\n", "");

        CheckReport report = widgets.check("");

        assertThat(only(report, CheckRule.CRD_NOT_WATCHABLE).fix())
                .contains("{apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch]}");
        assertLacksInstallModes(report);
    }

    @Test
    @Tag("reference")
    void missingPermissionAsReported() {
        assertLacksInstallModes(reported("missing-permission", ""));
    }

    @Test
    void minKubeVersion() {
        assertInstallsButNotUpstream(
                Widgets.in(temp).change(Widgets.CSV, "1.20.0", "v1.12").check("1.34"));
    }

    @Test
    @Tag("reference")
    void minKubeVersionAsReported() {
        assertInstallsButNotUpstream(reported("min-kube-version", "1.34"));
        assertThat(reported("min-kube-version", "v1.12.4+a532756").passed()).isTrue();
        assertThat(only(reported("min-kube-version", "1.11"), CheckRule.MIN_KUBE_VERSION_TOO_HIGH)
                        .cause())
                .contains("1.12.0", "1.11.0");
    }

    @Test
    void descriptorValues() {
        Widgets widgets = Widgets.in(temp)
                .change(
                        Widgets.CSV,
                        "A widget.",
                        "A widget.\n        specDescriptors:\n          - path: colour\n            value: red");

        assertValuesAreFoundIn("1.1.0", widgets.check(""));
    }

    @Test
    @Tag("reference")
    void descriptorValuesAsReported() {
        assertValuesAreFoundIn("4.2.1", reported("descriptor-values", ""));
    }

    @Test
    void conversionOnly() {
        Widgets widgets = Widgets.in(temp)
                .append(Widgets.CRD, "  conversion: {strategy: Webhook}")
                .append(Widgets.CSV, """
                          webhookdefinitions:
                            - {type: ConversionWebhook, generateName: convert, deploymentName: widget, sideEffects: None,
                               admissionReviewVersions: [v1], conversionCRDs: [widgets.example.com]}
                        """);

        assertThat(widgets.check("1.34").findings()).isEmpty();
    }

    @Test
    @Tag("reference")
    void conversionOnlyAsReported() {
        assertThat(reported("conversion-only", "1.21").passed()).isTrue();
        assertThat(reported("conversion-only", "1.34").findings())
                .filteredOn(finding -> finding.level() == FindingSeverity.ERROR)
                .extracting(CheckFinding::rule)
                .containsOnly(CheckRule.REMOVED_API);
    }

    @Test
    void removedApis() {
        Widgets widgets = Widgets.in(temp).change(Widgets.CRD, "k8s.io/v1", "k8s.io/v1beta1");

        assertRemovalIsExplained(widgets.check("1.22"));
        assertThat(only(widgets.check(""), CheckRule.REMOVED_API).level()).isEqualTo(FindingSeverity.WARNING);
        assertThat(Widgets.ids(widgets.check("1.21"))).containsExactly("deprecated-api");
        assertRemovalIsExplained(widgets.change(Widgets.CSV, "1.20.0", "1.22.0").check(""));
    }

    @Test
    @Tag("reference")
    void removedApisAsReported() {
        assertRemovalIsExplained(reported("removed-apis", "1.34"));
    }

    @ParameterizedTest
    @Tag("reference")
    @CsvSource({
        "unquoted-version, unquoted-version, 1",
        "misplaced-skip-range, misplaced-edge, 2",
        "refused-crds/no-review-versions, crd-invalid, 1",
        "refused-crds/old-crd-repeats-version, crd-invalid, 1"
    })
    void smallInputsAsReported(String name, String rule, int count) {
        assertThat(reported(name, "").findings())
                .filteredOn(finding -> finding.rule().id().equals(rule))
                .hasSize(count);
    }

    private static void assertLacksInstallModes(CheckReport report) {
        CheckFinding finding = only(report, CheckRule.INSTALL_MODES);
        assertThat(finding.cause()).contains("no spec.installModes");
        assertThat(finding.fix()).contains("OwnNamespace");
    }

    private static void assertInstallsButNotUpstream(CheckReport report) {
        CheckFinding finding = only(report, CheckRule.UPSTREAM_MIN_KUBE_VERSION);
        assertThat(finding.cause()).contains("three parts");
        assertThat(Widgets.lineAt(finding.location())).contains("minKubeVersion: v1.12");
        assertThat(report.passed()).isTrue();
    }

    private static void assertValuesAreFoundIn(String release, CheckReport report) {
        assertThat(report.findings())
                .filteredOn(finding -> finding.rule() == CheckRule.UPSTREAM_DESCRIPTOR_VALUE)
                .isNotEmpty()
                .allSatisfy(finding -> {
                    assertThat(finding.location().file()).contains("/" + release + "/");
                    assertThat(Widgets.lineAt(finding.location())).contains("value:");
                });
        assertThat(report.findings()).noneMatch(finding -> finding.level() == FindingSeverity.ERROR);
    }

    private static void assertRemovalIsExplained(CheckReport report) {
        assertThat(report.findings())
                .filteredOn(finding -> finding.rule() == CheckRule.REMOVED_API)
                .isNotEmpty()
                .allSatisfy(finding -> {
                    assertThat(finding.level()).isEqualTo(FindingSeverity.ERROR);
                    assertThat(Widgets.lineAt(finding.location())).contains("v1beta1");
                    assertThat(finding.cause()).contains("apiextensions.k8s.io/v1beta1", "1.22");
                    assertThat(finding.fix()).contains("jolm bundle convert", "jolm.dev/convert-removed-apis");
                });
    }

    private static CheckFinding only(CheckReport report, CheckRule rule) {
        List<CheckFinding> found = report.findings().stream()
                .filter(finding -> finding.rule() == rule)
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    private static CheckReport reported(String name, String kubeVersion) {
        return Widgets.check(
                Path.of(requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "set JOLM_REFERENCE_DATA"), "cases", name),
                kubeVersion);
    }
}
