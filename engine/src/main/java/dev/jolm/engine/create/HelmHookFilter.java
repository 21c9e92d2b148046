package dev.jolm.engine.create;

import dev.jolm.api.KubeObject;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.List;

/** Sorts out a chart's hooks, which OLM does not run, and the Jobs that set up a webhook's certificate. */
final class HelmHookFilter {
    private static final String HOOK = "helm.sh/hook";

    private HelmHookFilter() {}

    static void apply(SourceObjects source) {
        for (KubeObject object : source.all()) {
            String events = object.annotation(HOOK).orElse("");
            String hook = "is a Helm hook (" + events + ")";
            boolean runs = List.of("Job", "Pod").contains(object.kind());
            if (runs
                    && ManifestTrees.containers(object).stream()
                            .anyMatch(container ->
                                    container.path("image").asText().contains("certgen"))) {
                source.drop(object, "sets up a webhook's certificate, which OLM does instead");
            } else if (events.contains("install") || events.contains("upgrade")) {
                if (runs) {
                    source.reject(object, hook + ", which OLM does not run", "have the operator do its work");
                }
            } else if (!events.isEmpty()) {
                source.take(object);
                source.report(
                        runs && !events.contains("test") ? FindingSeverity.WARNING : FindingSeverity.NOTE,
                        ObjectPattern.of(object),
                        hook + ", which OLM does not run, and is left out",
                        "");
            }
        }
    }

    static void noteRemaining(SourceObjects source) {
        source.all()
                .forEach(object -> object.annotation(HOOK)
                        .ifPresent(events -> source.note(
                                object, "is a Helm hook (" + events + "), and is treated as an ordinary object")));
    }
}
