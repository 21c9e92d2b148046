package dev.jolm.manager.v0.upstream;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.upstream.SavedCsvAnnotations;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.write.ObjectWriter;
import java.util.List;
import java.util.Optional;

/**
 * Puts back the annotations that a hand-back took off CSVs. That must come before any reconcile: without them, a CSV
 * from a scoped catalog would be installed with the manager's own permissions.
 */
public final class SavedCsvAnnotationRestorer {
    private SavedCsvAnnotationRestorer() {}

    /** Returns the first failure, with its remedy. Upstream OLM must have stopped. */
    public static Optional<String> restore(KubeClient kube, ObjectWriter writer, String namespace) {
        String source = "the ConfigMaps of namespace " + namespace + " labelled " + SavedCsvAnnotations.LABEL;
        try {
            for (KubeObject configMap :
                    kube.list(BuiltInTypes.CONFIG_MAP, ListOptions.in(namespace).labelled(SavedCsvAnnotations.LABEL))) {
                source = configMap.describe();
                SavedCsvAnnotations saved = SavedCsvAnnotations.read(configMap);
                kube.get(ClusterServiceVersion.TYPE, saved.csv())
                        .filter(csv -> csv.uid().equals(saved.csvUid()))
                        .ifPresent(csv -> writer.annotate(csv, saved.annotations(), List.of()));
                writer.delete(configMap);
            }
            return Optional.empty();
        } catch (ApiException | InputException e) {
            return Optional.of(
                    "cannot restore the CSV annotations in " + source + ": " + e.getMessage()
                            + "; fix that, or delete the ConfigMap, which makes its CSV trusted even if it came from a scoped catalog");
        }
    }
}
