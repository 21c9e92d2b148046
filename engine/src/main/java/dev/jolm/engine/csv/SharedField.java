package dev.jolm.engine.csv;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import java.util.Optional;

/**
 * A field of an operator's object that both jolm and other controllers may set. An annotation records what jolm last
 * declared, so that a three-way merge can tell their changes from its own.
 */
public abstract sealed class SharedField permits SharedReplicasField, SharedNamespaceSelectorField {
    public static final String DECLARED = Labels.JOLM_PREFIX + "declared";

    /** Empty for kinds that have no such field. */
    public static Optional<SharedField> of(ObjectNode desired, Optional<? extends Resource> live) {
        var wanted = new KubeObject(desired);
        Resource found = live.map(Resource.class::cast).orElseGet(() -> new KubeObject(Json.object()));
        if (BuiltInTypes.DEPLOYMENT.matches(wanted.gvk())) {
            return Optional.of(new SharedReplicasField(desired, found));
        }
        return BuiltInTypes.VALIDATING_WEBHOOKS.matches(wanted.gvk())
                        || BuiltInTypes.MUTATING_WEBHOOKS.matches(wanted.gvk())
                ? Optional.of(new SharedNamespaceSelectorField(desired, found))
                : Optional.empty();
    }

    /** The field's path in the desired object, such as {@code spec.replicas}. */
    public abstract String path();

    /** Whether the live value needs no repair, although another client has set it. */
    public abstract boolean isAccepted();

    /** Carries what others have set over to an object that is about to be applied. */
    public final void mergeInto(ObjectNode applied) {
        applied.withObject("/metadata/annotations").put(DECLARED, declared().toString());
        carryOver(applied);
    }

    abstract JsonNode declared();

    abstract void carryOver(ObjectNode applied);

    /** Empty if upstream OLM or an earlier jolm wrote the object. */
    static Optional<JsonNode> declaredBefore(Resource live) {
        try {
            return live.annotation(DECLARED).map(Json::parse);
        } catch (InputException edited) {
            return Optional.empty();
        }
    }
}
