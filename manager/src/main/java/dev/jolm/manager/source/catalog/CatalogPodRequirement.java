package dev.jolm.manager.source.catalog;

import dev.jolm.api.DisplayText;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.Condition;
import dev.jolm.manager.source.pod.NodePullSupport;
import dev.jolm.manager.source.pod.PodStartingException;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;

/**
 * Why a catalog runs as a pod.
 *
 * @param image what the pod runs
 */
record CatalogPodRequirement(Reason reason, String cause, ImageReference image) {
    enum Reason {
        Requested,
        NoFileBasedCatalog,
        DirectPullFailed
    }

    boolean isFallback() {
        return reason == Reason.DirectPullFailed;
    }

    /** Prefixes a pod's failure with the reason why the catalog needs a pod. */
    RegistryException explain(RegistryException failure) {
        if (failure instanceof PodStartingException) {
            return failure;
        }
        return isFallback()
                ? NodePullSupport.bothFailed(cause, failure)
                : new RegistryException(cause + ", so it runs as a pod, but " + failure.getMessage(), failure);
    }

    /** @param loaded the digest in use; may be empty */
    Condition condition(String loaded) {
        String inUse = loaded.isEmpty() ? "" : ". The image in use is " + image.pinned(loaded);
        return Condition.of(
                CatalogSourceConditionType.RunsAsPod,
                true,
                reason,
                DisplayText.shorten(DisplayText.oneLine(cause), 1500) + inUse);
    }
}
