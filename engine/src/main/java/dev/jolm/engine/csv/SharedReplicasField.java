package dev.jolm.engine.csv;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import java.util.List;
import java.util.Optional;

/**
 * A Deployment's {@code spec.replicas}. A value that was set through the scale subresource is kept until the Deployment
 * is scaled back to what its CSV declares. Any other edit is drift.
 */
public final class SharedReplicasField extends SharedField {
    /** The value that jolm carried over. A release may happen to declare the same, and the next one must still keep it. */
    private static final String SCALED = Labels.JOLM_PREFIX + "scaled";

    private final JsonNode declared;
    private final Resource live;

    public SharedReplicasField(ObjectNode desired, Resource live) {
        JsonNode replicas = desired.at("/spec/replicas");
        this.declared = replicas.isInt() ? replicas : IntNode.valueOf(1);
        this.live = live;
    }

    @Override
    public String path() {
        return "spec.replicas";
    }

    /** A Scale omits zero replicas, so scaling to zero leaves the field without a manager. */
    @Override
    public boolean isAccepted() {
        List<JsonNode> managers = managers();
        return managers.isEmpty()
                ? current().equals(IntNode.valueOf(0))
                : managers.stream()
                        .anyMatch(entry -> entry.path("subresource").asText().equals("scale"));
    }

    @Override
    public JsonNode declared() {
        return declared;
    }

    @Override
    void carryOver(ObjectNode applied) {
        boolean scaled = isAccepted() && !declaredBefore(live).equals(Optional.of(current()));
        if (scaled || live.annotation(SCALED).equals(Optional.of(current().toString()))) {
            applied.withObjectProperty("spec").set("replicas", current());
            applied.withObject("/metadata/annotations").put(SCALED, current().toString());
        }
    }

    private JsonNode current() {
        return live.json().at("/spec/replicas");
    }

    private List<JsonNode> managers() {
        return Json.items(live.metadata().path("managedFields"))
                .filter(entry -> entry.at("/fieldsV1/f:spec").has("f:replicas"))
                .toList();
    }
}
