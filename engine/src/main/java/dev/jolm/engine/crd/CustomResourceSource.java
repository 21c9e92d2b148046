package dev.jolm.engine.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The custom resources of one CRD, in all namespaces. */
public interface CustomResourceSource {
    CustomResourceSource NONE = (version, action) -> Optional.empty();

    /**
     * Reads each object in a served version.
     *
     * @return the API server's error, if the objects cannot be listed in that version
     */
    Optional<String> forEach(String version, Consumer<KubeObject> action);

    /** The first few objects in a served version; empty if they cannot be listed. */
    default List<KubeObject> sample(String version) {
        return List.of();
    }

    /** The paths of the values that an object read in this version loses when the webhook converts it for storage. */
    default List<String> lostInConversion(String version, KubeObject object) {
        return List.of();
    }

    /**
     * The same objects as they would appear after earlier upgrade steps had replaced the real CRD with the projected
     * one.
     */
    default CustomResourceSource under(Crd real, Crd projected) {
        return (version, action) -> {
            // The result of a webhook's conversion to a version that is not served yet cannot be predicted.
            Optional<String> source = real.serves(version)
                    ? Optional.of(version)
                    : Optional.of(real.storageVersion())
                            .filter(stored -> real.serves(stored) && !real.hasWebhook() && !projected.hasWebhook());
            return source.flatMap(read -> forEach(
                    read,
                    object -> action.accept(new KubeObject(
                            PrunedFieldFinder.pruned(object.json(), projected.pruningSchema(version))))));
        };
    }
}
