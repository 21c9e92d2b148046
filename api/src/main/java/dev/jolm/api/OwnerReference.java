package dev.jolm.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** An item of {@code metadata.ownerReferences}. */
public record OwnerReference(
        String apiVersion, String kind, String name, String uid, boolean controller, boolean blockOwnerDeletion) {

    /** A reference that neither controls the object nor blocks the owner's deletion. */
    public static OwnerReference plain(Resource owner) {
        return new OwnerReference(owner.gvk().apiVersion(), owner.kind(), owner.name(), owner.uid(), false, false);
    }

    public static OwnerReference controlling(Resource owner) {
        return new OwnerReference(owner.gvk().apiVersion(), owner.kind(), owner.name(), owner.uid(), true, false);
    }

    static OwnerReference from(JsonNode node) {
        return new OwnerReference(
                node.path("apiVersion").asText(),
                node.path("kind").asText(),
                node.path("name").asText(),
                node.path("uid").asText(),
                node.path("controller").asBoolean(),
                node.path("blockOwnerDeletion").asBoolean());
    }

    /** Adds this owner reference to an object, in place. */
    public ObjectNode addTo(ObjectNode object) {
        object.withArray("/metadata/ownerReferences").add(Json.tree(this));
        return object;
    }
}
