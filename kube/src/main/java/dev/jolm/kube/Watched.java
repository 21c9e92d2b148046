package dev.jolm.kube;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries a JSON tree through a fabric8 informer unbound, so that no odd object can stop a watch. */
@JsonDeserialize(using = JsonDeserializer.None.class)
final class Watched implements HasMetadata {
    private static final long serialVersionUID = 1L;

    private ObjectMeta metadata = new ObjectMeta();
    private transient @Nullable ObjectNode json;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Watched(ObjectNode json) {
        var object = new KubeObject(json);
        this.json = json;
        metadata.setName(object.name());
        metadata.setNamespace(object.namespace());
        metadata.setUid(object.uid());
        metadata.setResourceVersion(object.resourceVersion());
    }

    /** Hands the tree over, which leaves only the object's identity in the informer's own store. */
    ObjectNode take() {
        ObjectNode taken = json;
        json = null;
        if (taken == null) {
            taken = Json.object();
            taken.putObject("metadata")
                    .put("name", metadata.getName())
                    .put("namespace", metadata.getNamespace())
                    .put("uid", metadata.getUid())
                    .put("resourceVersion", metadata.getResourceVersion());
        }
        return taken;
    }

    @Override
    public ObjectMeta getMetadata() {
        return metadata;
    }

    @Override
    public void setMetadata(ObjectMeta metadata) {
        this.metadata = metadata;
    }

    @Override
    public void setApiVersion(String version) {
        // The watch stamps each tree with its type.
    }

    @JsonDeserialize(using = JsonDeserializer.None.class)
    static final class Page extends DefaultKubernetesResourceList<Watched> {
        private static final long serialVersionUID = 1L;

        /** An empty list of metadata has null for its items. */
        @Override
        public void setItems(@Nullable List<Watched> items) {
            super.setItems(items == null ? List.of() : items);
        }
    }

    /** Keeps fabric8 from binding the object of each watch event to its own model. */
    static final class Serialization extends KubernetesSerialization {
        @Override
        public <T> T unmarshal(String text, Class<T> type) {
            if (type == WatchEvent.class) {
                JsonNode event = Json.parse(text);
                String change = event.path("type").asText();
                if (!change.equals("ERROR") && event.get("object") instanceof ObjectNode object) {
                    return type.cast(new WatchEvent(new Watched(object), change));
                }
            }
            return super.unmarshal(text, type);
        }
    }
}
