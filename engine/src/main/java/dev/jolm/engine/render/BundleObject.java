package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Resource;

/**
 * One object that an install writes, in its namespace but not yet owned.
 *
 * @param generated whether it is made from the CSV's permissions, not shipped as a manifest
 * @param file the name of the file that it was shipped in; empty if that is not known
 */
public record BundleObject(ObjectNode json, BundleKind bundleKind, boolean generated, String file) implements Resource {
    public BundleObject(ObjectNode json, BundleKind bundleKind, boolean generated) {
        this(json, bundleKind, generated, "");
    }

    /** In the version that the bundle uses. */
    public ApiType type() {
        return new ApiType(gvk(), bundleKind.type().plural(), bundleKind.type().namespaced());
    }

    public boolean isCrd() {
        return bundleKind == BundleKind.CRD;
    }
}
