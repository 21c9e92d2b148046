package dev.jolm.api;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A kind, with the plural and scope that are needed to address it on an API server. */
public record ApiType(Gvk gvk, String plural, boolean namespaced) {
    public static ApiType namespaced(String apiVersion, String kind, String plural) {
        return new ApiType(Gvk.of(apiVersion, kind), plural, true);
    }

    public static ApiType clusterScoped(String apiVersion, String kind, String plural) {
        return new ApiType(Gvk.of(apiVersion, kind), plural, false);
    }

    public String kind() {
        return gvk.kind();
    }

    /** Whether its objects often take hundreds of kilobytes each. */
    public boolean hasLargeObjects() {
        return kind().equals("CustomResourceDefinition") || kind().equals("ClusterServiceVersion");
    }

    /** Whether an object has this group and kind, in any version. */
    public boolean matches(Gvk other) {
        return gvk.group().equals(other.group()) && gvk.kind().equals(other.kind());
    }

    /** A new object of this type with the given name. The namespace is omitted for a cluster-scoped type. */
    public ObjectNode newObject(String namespace, String name) {
        ObjectNode object = Json.object().put("apiVersion", gvk.apiVersion()).put("kind", gvk.kind());
        ObjectNode metadata = object.putObject("metadata").put("name", name);
        if (namespaced) {
            metadata.put("namespace", namespace);
        }
        return object;
    }
}
