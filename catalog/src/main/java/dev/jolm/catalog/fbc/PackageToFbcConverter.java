package dev.jolm.catalog.fbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Converts a package to file-based catalog objects. */
final class PackageToFbcConverter {
    // After base64 encoding, these sizes are still within the catalog reader's limits.
    private static final int MAX_MANIFEST_BYTES = 9_000_000;
    private static final int MAX_TOTAL_BYTES = 24_000_000;

    private static final Comparator<Bundle> BUNDLE_ORDER =
            Comparator.comparing(Bundle::version).thenComparing(Bundle::name);

    private final BundleImageTemplate images;

    /** Keeps inline manifests. */
    public PackageToFbcConverter() {
        this(BundleImageTemplate.NONE);
    }

    /** Replaces inline manifests with image references. */
    public PackageToFbcConverter(BundleImageTemplate images) {
        this.images = images;
    }

    /** Emits one object at a time, in a deterministic order. */
    public void forEach(CatalogPackage found, Consumer<ObjectNode> action) {
        action.accept(packageBlob(found));
        found.channels().values().forEach(channel -> action.accept(channel(found, channel)));
        List<Bundle> bundles =
                found.bundles().values().stream().sorted(BUNDLE_ORDER).toList();
        bundles.forEach(bundle -> action.accept(bundle(images.applyTo(bundle))));
        deprecations(found).ifPresent(action);
    }

    private static ObjectNode packageBlob(CatalogPackage found) {
        CatalogPackage.Display display = found.display().get();
        ObjectNode blob =
                start(FbcSchemaNames.PACKAGE).put("name", found.name()).put("defaultChannel", found.defaultChannel());
        if (!display.description().isEmpty()) {
            blob.put("description", display.description());
        }
        if (display.icon() != null) {
            blob.set("icon", Json.tree(display.icon()));
        }
        display.properties().forEach(property -> add(blob, property));
        return blob;
    }

    private static ObjectNode channel(CatalogPackage found, Channel channel) {
        ObjectNode blob =
                start(FbcSchemaNames.CHANNEL).put("name", channel.name()).put("package", found.name());
        blob.set("entries", Json.tree(channel.entries()));
        channel.properties().forEach(property -> add(blob, property));
        return blob;
    }

    private static ObjectNode bundle(Bundle bundle) {
        Bundle.Details details = bundle.details().get();
        ObjectNode blob = start(FbcSchemaNames.BUNDLE)
                .put("name", bundle.name())
                .put("package", bundle.packageName())
                .put("image", bundle.image());
        bundle.properties().forEach(property -> add(blob, property));
        long embedded = 0;
        for (ObjectNode object : details.objects()) {
            byte[] manifest = object.toString().getBytes(UTF_8);
            embedded += manifest.length;
            if (manifest.length > MAX_MANIFEST_BYTES || embedded > MAX_TOTAL_BYTES) {
                throw new InputException(
                        "bundle " + bundle.name() + " is too large to inline in a catalog, at "
                                + new KubeObject(object).describe()
                                + ": the limits are 9 MB per manifest and 24 MB in total",
                        "publish the bundle as an image and reference that in the catalog");
            }
            String data = Base64.getEncoder().encodeToString(manifest);
            add(
                    blob,
                    new BundleProperty(
                            BundleProperty.BUNDLE_OBJECT, Json.object().put("data", data)));
        }
        if (details.csvMetadata() != null) {
            add(blob, new BundleProperty(BundleProperty.CSV_METADATA, details.csvMetadata()));
        }
        details.relatedImages()
                .forEach(related -> blob.withArrayProperty("relatedImages")
                        .addObject()
                        .put("name", related.name())
                        .put("image", related.image()));
        return blob;
    }

    static Optional<ObjectNode> deprecations(CatalogPackage found) {
        ObjectNode blob = start(FbcSchemaNames.DEPRECATIONS).put("package", found.name());
        addNotice(blob, start(FbcSchemaNames.PACKAGE), found.deprecation());
        found.channels()
                .values()
                .forEach(channel -> addNotice(
                        blob, start(FbcSchemaNames.CHANNEL).put("name", channel.name()), channel.deprecation()));
        found.bundles().values().stream()
                .sorted(BUNDLE_ORDER)
                .forEach(bundle ->
                        addNotice(blob, start(FbcSchemaNames.BUNDLE).put("name", bundle.name()), bundle.deprecation()));
        return blob.has("entries") ? Optional.of(blob) : Optional.empty();
    }

    private static void addNotice(ObjectNode blob, ObjectNode reference, String message) {
        if (!message.isEmpty()) {
            blob.withArrayProperty("entries")
                    .addObject()
                    .<ObjectNode>set("reference", reference)
                    .put("message", message);
        }
    }

    private static ObjectNode start(String schema) {
        return Json.object().put("schema", schema);
    }

    private static void add(ObjectNode blob, BundleProperty property) {
        blob.withArrayProperty("properties")
                .addObject()
                .put("type", property.type())
                .set("value", property.value());
    }
}
