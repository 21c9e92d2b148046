package dev.jolm.engine.create;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.List;
import java.util.stream.Stream;

/**
 * The manifests of a new bundle.
 *
 * @param others all but the CSV, by kind and name
 */
public record GeneratedBundle(KubeObject csv, List<KubeObject> others, List<CreationFinding> findings) {
    /** Whether jolm wrote this CSV, and so marked the files that it generated beside it. */
    public static boolean wrote(Resource csv) {
        return csv.annotation(HandWrittenCsv.GENERATED).isPresent();
    }

    public boolean hasErrors() {
        return findings.stream().anyMatch(finding -> finding.level() == FindingSeverity.ERROR);
    }

    public List<KubeObject> objects() {
        return Stream.concat(Stream.of(csv), others.stream()).toList();
    }

    public GeneratedBundle with(List<CreationFinding> more) {
        return new GeneratedBundle(
                csv, others, Stream.concat(findings.stream(), more.stream()).toList());
    }
}
