package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a bundle is installed, and what owns its objects.
 *
 * @param watchNamespaces the namespaces that the operator serves; the empty name stands for all
 * @param namespaceSelector confines its admission webhooks to those namespaces; null if it serves all
 * @param owner has no UID while the owner does not exist
 * @param podAnnotations added to the operator's pods, over the pod templates' own
 */
public record InstallTarget(
        String namespace,
        List<String> watchNamespaces,
        @Nullable JsonNode namespaceSelector,
        OwnerReference owner,
        Map<String, String> podAnnotations) {

    /** Adds the owner labels. Unlike a reference, they also work across namespaces. */
    ObjectNode addOwnerLabels(ObjectNode object) {
        return Labels.ownedBy(owner.kind(), new ObjectKey(namespace, owner.name()), object);
    }
}
