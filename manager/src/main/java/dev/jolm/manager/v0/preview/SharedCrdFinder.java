package dev.jolm.manager.v0.preview;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.preview.CrdChangePreview;
import dev.jolm.engine.preview.ObjectChangePreview;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the other namespaces whose operators use a CRD that changes, and names those that the viewer may see. */
final class SharedCrdFinder {
    /** Each check is a request to the API server. */
    private static final int MAX_ACCESS_CHECKS = 20;

    private final OlmCaches olm;
    private final String namespace;
    private final PreviewService.Viewer viewer;
    private final Map<String, Boolean> visible = new HashMap<>();

    SharedCrdFinder(OlmCaches olm, String namespace, PreviewService.Viewer viewer) {
        this.olm = olm;
        this.namespace = namespace;
        this.viewer = viewer;
    }

    CrdChangePreview withTenants(CrdChangePreview crd) {
        if (crd.action() != ObjectChangePreview.Action.Update) {
            return crd;
        }
        List<String> others = olm.csvs.all().stream()
                .filter(csv -> !csv.isCopy() && !csv.namespace().equals(namespace))
                .filter(csv -> Stream.concat(csv.spec().ownedCrds().stream(), csv.spec().requiredCrds().stream())
                        .anyMatch(used -> used.name().equals(crd.name())))
                .map(Resource::namespace)
                .distinct()
                .sorted()
                .toList();
        List<String> named = others.stream()
                .filter(other -> mayReadCsvs("") || mayReadCsvs(other))
                .toList();
        return crd.sharedWith(named, named.size() < others.size());
    }

    /** An empty name means all namespaces. */
    private boolean mayReadCsvs(String other) {
        return (visible.containsKey(other) || visible.size() <= MAX_ACCESS_CHECKS)
                && visible.computeIfAbsent(
                        other, name -> viewer.mayGet(ClusterServiceVersion.TYPE, new ObjectKey(name, "")));
    }
}
