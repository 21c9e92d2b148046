package dev.jolm.manager.catalog;

import dev.jolm.manager.pod.Nodes;
import dev.jolm.manager.pod.PodStarting;
import dev.jolm.model.Text;
import dev.jolm.model.api.CatalogSourceConditionType;
import dev.jolm.model.api.Condition;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;

/**
 * Why a catalog runs as a pod.
 *
 * @param image what the pod runs
 */
record PodNeed(Reason reason, String cause, ImageReference image) {
    enum Reason {
        Requested,
        NoFileBasedCatalog,
        DirectPullFailed
    }

    boolean isFallback() {
        return reason == Reason.DirectPullFailed;
    }

    /** Adds why there is a pod to what is wrong with it. */
    RegistryException explain(RegistryException trouble) {
        if (trouble instanceof PodStarting) {
            return trouble;
        }
        return isFallback()
                ? Nodes.bothFailed(cause, trouble)
                : new RegistryException(cause + ", so it runs as a pod, but " + trouble.getMessage(), trouble);
    }

    /** @param loaded the digest in use; may be empty */
    Condition condition(String loaded) {
        String inUse = loaded.isEmpty() ? "" : ". In use is " + image.pinned(loaded);
        return Condition.of(
                CatalogSourceConditionType.RunsAsPod, true, reason, Text.shorten(Text.oneLine(cause), 1500) + inUse);
    }
}
