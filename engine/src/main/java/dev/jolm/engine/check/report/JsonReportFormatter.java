package dev.jolm.engine.check.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.stream.Stream;

/** Formats findings as JSON, for scripts. */
public final class JsonReportFormatter {
    private JsonReportFormatter() {}

    public static ObjectNode of(CheckReport report) {
        ObjectNode result = Json.object()
                .put("passed", report.passed())
                .put("bundles", report.bundles())
                .put("unopened", report.unopened());
        Stream.of(FindingSeverity.values()).forEach(severity -> result.put(severity + "s", report.count(severity)));
        ArrayNode findings = result.put("silenced", report.silenced()).putArray("findings");
        for (CheckFinding finding : report.findings()) {
            findings.addObject()
                    .put("id", finding.rule().id())
                    .put("level", finding.level().toString())
                    .put("package", finding.packageName())
                    .put("file", finding.location().file())
                    .put("line", finding.location().line())
                    .put("cause", finding.cause())
                    .put("fix", finding.fix());
        }
        return result;
    }
}
