package dev.jolm.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import java.util.Locale;

/** A typed fact about a bundle: what it is, provides or requires. */
public record BundleProperty(String type, JsonNode value) {
    public static final String PACKAGE = "olm.package";
    public static final String PACKAGE_REQUIRED = "olm.package.required";
    public static final String GVK = "olm.gvk";
    public static final String GVK_REQUIRED = "olm.gvk.required";
    public static final String LABEL = "olm.label";
    public static final String LABEL_REQUIRED = "olm.label.required";
    public static final String CONSTRAINT = "olm.constraint";
    public static final String DEPRECATED = "olm.deprecated";
    public static final String BUNDLE_OBJECT = "olm.bundle.object";
    public static final String CSV_METADATA = "olm.csv.metadata";

    public static BundleProperty ofPackage(String packageName, String version) {
        return new BundleProperty(
                PACKAGE, Json.object().put("packageName", packageName).put("version", version));
    }

    public static BundleProperty requiresPackage(String packageName, String versionRange) {
        return new BundleProperty(
                PACKAGE_REQUIRED, Json.object().put("packageName", packageName).put("versionRange", versionRange));
    }

    public static BundleProperty provides(Gvk api) {
        return new BundleProperty(GVK, value(api));
    }

    public static BundleProperty requires(Gvk api) {
        return new BundleProperty(GVK_REQUIRED, value(api));
    }

    /** Returns the value of a field or property, keeping a version such as an unquoted {@code 4.10} as a string. */
    public static JsonNode keepingDigits(String name, JsonNode value, String spelling) {
        boolean lost = value.isNumber() && spelling.contains(".") && !spelling.equals(value.asText());
        return lost && name.toLowerCase(Locale.ROOT).contains("version") ? TextNode.valueOf(spelling) : value;
    }

    /** A string field of the value; empty if it is missing. */
    public String text(String field) {
        return Json.text(value.path(field));
    }

    /** The API that an {@code olm.gvk} or {@code olm.gvk.required} names. */
    public Gvk gvk() {
        return new Gvk(text("group"), text("version"), text("kind"));
    }

    private static JsonNode value(Gvk api) {
        return Json.object().put("group", api.group()).put("kind", api.kind()).put("version", api.version());
    }
}
