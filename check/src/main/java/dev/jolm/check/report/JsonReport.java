package dev.jolm.check.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.check.finding.Finding;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Report;
import dev.jolm.model.Json;
import java.util.stream.Stream;

/** Formats findings as JSON, for scripts. */
public final class JsonReport {
    private JsonReport() {}

    public static ObjectNode of(Report report) {
        ObjectNode result = Json.object()
                .put("passed", report.passed())
                .put("bundles", report.bundles())
                .put("unopened", report.unopened());
        Stream.of(Level.values()).forEach(level -> result.put(level + "s", report.count(level)));
        ArrayNode findings = result.put("silenced", report.silenced()).putArray("findings");
        for (Finding finding : report.findings()) {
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
