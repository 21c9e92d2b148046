package dev.jolm.engine.check.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import java.io.File;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Findings as SARIF 2.1.0, which code hosts and editors show beside the source. */
public final class SarifReportFormatter {
    private SarifReportFormatter() {}

    public static ObjectNode of(CheckReport report, String toolVersion) {
        ObjectNode log = Json.object()
                .put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
                .put("version", "2.1.0");
        ObjectNode run = log.putArray("runs").addObject();
        ArrayNode rules = run.withObject("/tool/driver")
                .put("name", "jolm")
                .put("version", toolVersion)
                .putArray("rules");
        List<CheckRule> all = List.of(CheckRule.values());
        for (CheckRule rule : all) {
            ObjectNode descriptor = rules.addObject().put("id", rule.id());
            descriptor.putObject("shortDescription").put("text", rule.summary());
            descriptor
                    .putObject("defaultConfiguration")
                    .put("level", rule.level().toString());
        }
        ArrayNode results = run.putArray("results");
        for (CheckFinding finding : report.findings()) {
            ObjectNode result = results.addObject()
                    .put("ruleId", finding.rule().id())
                    .put("ruleIndex", all.indexOf(finding.rule()))
                    .put("level", finding.level().toString());
            result.putObject("message").put("text", plain(finding.cause() + ". Fix: " + finding.fix() + "."));
            ObjectNode place = result.putArray("locations").addObject().putObject("physicalLocation");
            place.putObject("artifactLocation")
                    .put("uri", uri(finding.location().file()));
            if (finding.location().line() > 0) {
                place.putObject("region").put("startLine", finding.location().line());
            }
        }
        return log;
    }

    /** SARIF renders {@code [text](target)} as a link, which a bundle must not be able to inject. */
    private static String plain(String message) {
        return UntrustedTextFormatter.oneLine(message).replace("](", "] (");
    }

    /** A relative path stays relative, since that is how a code host finds the file. */
    private static String uri(String file) {
        if (new File(file).isAbsolute()) {
            return Path.of(file).toUri().toASCIIString();
        }
        return Stream.of(file.replace(File.separatorChar, '/')
                        .replaceFirst("^(\\./)+", "")
                        .split("/", -1))
                .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20"))
                .collect(joining("/"));
    }
}
