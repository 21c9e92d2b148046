package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Resource;

/**
 * One object that an install writes, with its namespace set but no owner yet.
 *
 * @param generated whether it is generated from the CSV's permissions instead of shipped as a manifest
 * @param file the name of the file that it was shipped in; empty if unknown
 */
public record BundleObject(ObjectNode json, BundleObjectKind bundleKind, boolean generated, String file)
        implements Resource {
    public BundleObject(ObjectNode json, BundleObjectKind bundleKind, boolean generated) {
        this(json, bundleKind, generated, "");
    }

    /** The type in the API version that the bundle uses. */
    public ApiType type() {
        return new ApiType(gvk(), bundleKind.type().plural(), bundleKind.type().namespaced());
    }

    public boolean isCrd() {
        return bundleKind == BundleObjectKind.CRD;
    }
}
