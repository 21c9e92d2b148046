package dev.jolm.client.installed;

import dev.jolm.api.Gvk;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.List;

/**
 * An operator in another namespace that targets this one, as its copied CSV describes it.
 *
 * @param original the CSV in the operator's own namespace
 * @param phase that of the original
 */
public record ServingOperator(
        ObjectKey original, String displayName, String version, String phase, List<String> kinds) {
    static ServingOperator of(ClusterServiceVersion copy) {
        return new ServingOperator(
                new ObjectKey(copy.label(Labels.COPIED_FROM).orElse(""), copy.name()),
                copy.spec().displayName().isBlank() ? copy.name() : copy.spec().displayName(),
                copy.spec().version(),
                copy.status().phase(),
                copy.providedApis().stream().map(Gvk::kind).distinct().toList());
    }
}
