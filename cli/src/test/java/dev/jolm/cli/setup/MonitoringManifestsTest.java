package dev.jolm.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringManifestsTest {
    private static final Path ALERT_TESTS =
            JolmProcess.ROOT.resolve("cli/src/test/resources/monitoring/alert-tests.yaml");

    private final JsonNode alerts = read("alerts.yaml");
    private final JsonNode dashboard = read("dashboard.json");

    @Test
    void eachAlertFiresWhenItShould() throws Exception {
        assertThat(Files.readString(ALERT_TESTS)).contains(alerts.findValuesAsText("alert"));
        assumeTrue(Programs.has("promtool"), "promtool is not on PATH");

        Programs.run("promtool", "test", "rules", ALERT_TESTS);
    }

    @Test
    void theDashboardsQueriesAreValid(@TempDir Path temp) throws Exception {
        assumeTrue(Programs.has("promtool"), "promtool is not on PATH");
        ObjectNode file = Json.object();
        var rules = file.putArray("groups").addObject().put("name", "panels").putArray("rules");
        List<String> queries = dashboard.findValuesAsText("expr");
        queries.forEach(query -> rules.addObject()
                .put("record", "panel" + rules.size())
                .put("expr", query.replace("$__rate_interval", "5m")));

        assertThat(Programs.run(
                        "promtool", "check", "rules", Files.writeString(temp.resolve("rules.yaml"), file.toString())))
                .contains(queries.size() + " rules found");
    }

    @Test
    void queriesUseOnlyDocumentedMetrics() throws IOException {
        Pattern metric = Pattern.compile("\\b((?:jolm|jvm|process|catalogsource)_\\w+?)(?:_bucket)?\\b");

        assertThat(Files.readString(JolmProcess.ROOT.resolve("docs/reference/metrics.md")))
                .contains(Stream.of(alerts, dashboard)
                        .flatMap(file -> file.findValuesAsText("expr").stream())
                        .flatMap(query -> metric.matcher(query).results())
                        .map(name -> "`" + name.group(1) + "`")
                        .toList());
    }

    @Test
    void theChartShipsThemAndScrapesWithAToken() throws Exception {
        assumeTrue(Programs.has("helm"), "helm is not on PATH");
        String rendered = Programs.run(
                "helm",
                "template",
                Programs.CHART,
                "--show-only=templates/monitoring.yaml",
                "--set=image=a,namespace=ops",
                "--set-json=metrics={\"secure\":true,\"podMonitor\":true,\"alerts\":true,\"dashboard\":true,\"labels\":{\"release\":\"prom\"}}");
        Map<String, JsonNode> byKind = Yaml.read(rendered, "chart").stream()
                .collect(Collectors.toMap(
                        document -> document.json().path("kind").asText(), document -> document.json()));

        assertThat(byKind.get("PrometheusRule").path("spec")).isEqualTo(alerts);
        assertThat(Json.parse(byKind.get("ConfigMap").at("/data/jolm.json").asText()))
                .isEqualTo(dashboard);
        assertThat(Stream.of("PodMonitor", "PrometheusRule", "ConfigMap")
                        .map(kind ->
                                byKind.get(kind).at("/metadata/labels/release").asText()))
                .containsOnly("prom");
        JsonNode endpoint = byKind.get("PodMonitor").at("/spec/podMetricsEndpoints/0");
        assertThat(endpoint.at("/tlsConfig/serverName").asText()).isEqualTo("jolm-packages.ops.svc");
        assertThat(endpoint.at("/authorization/credentials/name"))
                .isEqualTo(byKind.get("Secret").at("/metadata/name"));
    }

    private static JsonNode read(String name) {
        return Yaml.read(Programs.CHART.resolve("monitoring").resolve(name))
                .get(0)
                .json();
    }
}
