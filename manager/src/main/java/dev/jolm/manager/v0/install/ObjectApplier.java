package dev.jolm.manager.v0.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.write.ObjectWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Applies an operator's objects, both shipped and generated. If an immutable field such as a selector or roleRef
 * changes, the object is recreated, unless it can hold user data. {@link RejectedWriteExplanation} explains the exceptions. CRDs go
 * through the CRD gate instead.
 */
public record ObjectApplier(ObjectWriter writer) {

    private static final List<String> IMMUTABLE = List.of(
            "field is immutable",
            "may not change once set",
            "may not be changed in an update",
            "cannot change roleRef");

    public Resource apply(ObjectNode desired) {
        return apply(desired, object -> {});
    }

    /** @param extras adds fields that are written with the object but never trigger a write */
    public Resource apply(ObjectNode desired, Consumer<ObjectNode> extras) {
        try {
            return writer.apply(desired, extras);
        } catch (ApiException e) {
            writer.delete(toRecreate(new KubeObject(desired), e).orElseThrow(() -> e));
            return writer.apply(desired, extras);
        }
    }

    /** Throws what {@link #apply} would throw, without writing. */
    public void dryRun(ObjectNode desired) {
        try {
            writer.dryRunApply(desired);
        } catch (ApiException e) {
            if (toRecreate(new KubeObject(desired), e).isEmpty()) {
                throw e;
            }
        }
    }

    /**
     * The live object, if it must be recreated. Others may add to a bundle's objects, so those are recreated only for an
     * immutable field. A Deployment, webhook configuration or APIService is recreated if it would be valid as a new one.
     */
    private Optional<KubeObject> toRecreate(KubeObject desired, ApiException rejection) {
        if (!rejection.isInvalid() || !rejection.getMessage().contains("\" is invalid: ") || mayHoldData(desired)) {
            return Optional.empty();
        }
        return writer.readLive(desired)
                .filter(live -> BundleObjectKind.of(desired.gvk()).isPresent()
                        ? IMMUTABLE.stream().anyMatch(rejection.getMessage()::contains)
                        : isValidAsNew(desired));
    }

    /** A serving certificate's Secret holds only what jolm writes, so it is safe to recreate. */
    private static boolean mayHoldData(Resource desired) {
        return BundleObjectKind.of(desired.gvk())
                        .filter(BundleObjectKind::holdsData)
                        .isPresent()
                && desired.annotation(WebhookDeploymentObjectRenderer.SERVES).isEmpty();
    }

    private boolean isValidAsNew(Resource desired) {
        ObjectNode renamed = desired.json().deepCopy();
        renamed.withObjectProperty("metadata").put("name", "jolm-" + Hashes.fnv1a(desired.name()));
        try {
            writer.dryRunApply(renamed);
            return true;
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
            return false;
        }
    }
}
