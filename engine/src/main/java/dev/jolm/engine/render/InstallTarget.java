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
 * @param watchNamespaces the namespaces that the operator watches; an empty name means all
 * @param namespaceSelector limits its admission webhooks to those namespaces; null if it watches all
 * @param owner has no UID until the owner exists
 * @param podAnnotations added to the operator's pods, overriding those in the pod templates
 */
public record InstallTarget(
        String namespace,
        List<String> watchNamespaces,
        @Nullable JsonNode namespaceSelector,
        OwnerReference owner,
        Map<String, String> podAnnotations) {

    /** Adds the owner labels. Unlike owner references, they work across namespaces. */
    ObjectNode addOwnerLabels(ObjectNode object) {
        return Labels.ownedBy(owner.kind(), new ObjectKey(namespace, owner.name()), object);
    }
}
