package dev.jolm.manager.source.catalog;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.Condition;
import dev.jolm.manager.source.pod.CatalogPodStartingException;
import dev.jolm.manager.source.pod.NodePullPrerequisites;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;

/**
 * Why a catalog runs as a pod.
 *
 * @param image what the pod runs
 */
record RunAsPodReason(Reason reason, String cause, ImageReference image) {
    enum Reason {
        Requested,
        NoFileBasedCatalog,
        DirectPullFailed
    }

    static RunAsPodReason requested(ImageReference image) {
        return new RunAsPodReason(Reason.Requested, "the catalog has the annotation jolm.dev/run-as-pod", image);
    }

    boolean isFallback() {
        return reason == Reason.DirectPullFailed;
    }

    /** Prefixes a pod's failure with the reason why the catalog needs a pod. */
    RegistryException explain(RegistryException failure) {
        if (failure instanceof CatalogPodStartingException) {
            return failure;
        }
        return isFallback()
                ? NodePullPrerequisites.bothFailed(cause, failure)
                : new RegistryException(cause + ", so it runs as a pod, but " + failure.getMessage(), failure);
    }

    /** @param loaded the digest in use; may be empty */
    Condition condition(String loaded) {
        String inUse = loaded.isEmpty() ? "" : ". The image in use is " + image.pinned(loaded);
        return Condition.of(
                CatalogSourceConditionType.RunsAsPod,
                true,
                reason,
                UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(cause), 1500) + inUse);
    }
}
