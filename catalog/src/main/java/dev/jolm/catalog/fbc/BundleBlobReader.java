package dev.jolm.catalog.fbc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.files.DocumentField;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code olm.bundle} objects and moves their large parts to disk. Thread-safe. */
final class BundleBlobReader {
    private static final Set<String> REQUIREMENTS = Set.of(
            BundleProperty.PACKAGE_REQUIRED,
            BundleProperty.GVK_REQUIRED,
            BundleProperty.LABEL_REQUIRED,
            BundleProperty.CONSTRAINT);

    private final DiskSpool spool;
    private final CatalogMemoryLimiter graph;

    BundleBlobReader(DiskSpool spool, CatalogMemoryLimiter graph) {
        this.spool = spool;
        this.graph = graph;
    }

    Bundle read(DocumentField blob, PackageProblemReporter warnings) {
        UpgradeEdgeField.warnOfNearMisses(blob, false, warnings);
        List<BundleProperty> properties = new ArrayList<>();
        List<ObjectNode> objects = new ArrayList<>();
        List<DocumentField> csvMetadata = new ArrayList<>();
        var manifests = new ParseMemoryLimiter("a bundle");
        for (DocumentField item : blob.get("properties").items()) {
            switch (BundlePropertyValidator.verbatim(item).type()) {
                case BundleProperty.BUNDLE_OBJECT ->
                    objects.addAll(objects(item.get("value").get("data"), manifests));
                case BundleProperty.CSV_METADATA -> csvMetadata.add(item.get("value"));
                default -> properties.add(graph.share(property(item, warnings)));
            }
        }
        String image = image(blob.get("image"), warnings);
        if (image.isEmpty() && objects.isEmpty()) {
            throw blob.get("image").error("is missing", "name the bundle image, or add olm.bundle.object properties");
        }
        var details = new Bundle.Details(objects, csvMetadata(csvMetadata), relatedImages(blob, warnings));
        return new Bundle(
                blob.get("name").requiredText(),
                blob.get("package").requiredText(),
                version(blob, properties),
                image,
                List.copyOf(properties),
                needs(csvMetadata, objects),
                "",
                spool.put(details));
    }

    private static BundleProperty property(DocumentField item, PackageProblemReporter warnings) {
        try {
            return BundlePropertyValidator.read(item, warnings);
        } catch (InputException e) {
            BundleProperty verbatim = BundlePropertyValidator.verbatim(item);
            if (!REQUIREMENTS.contains(verbatim.type())) {
                throw e;
            }
            warnings.error(item.location(), e);
            return verbatim;
        }
    }

    private static Version version(DocumentField blob, List<BundleProperty> properties) {
        List<BundleProperty> own = properties.stream()
                .filter(property -> property.type().equals(BundleProperty.PACKAGE))
                .toList();
        if (own.size() != 1) {
            throw blob.get("properties").error("has " + own.size() + " of type olm.package", "exactly one is required");
        }
        return Version.parse(own.get(0).text("version"));
    }

    private static @Nullable ObjectNode csvMetadata(List<DocumentField> values) {
        if (values.size() > 1) {
            throw values.get(1).error("is a second olm.csv.metadata", "keep only one");
        }
        if (values.isEmpty()) {
            return null;
        }
        return CsvMetadata.read(values.get(0));
    }

    private static @Nullable BundleClusterRequirements needs(
            List<DocumentField> csvMetadata, List<ObjectNode> objects) {
        Optional<JsonNode> spec = CsvMetadata.csvAmong(objects)
                .map(csv -> csv.path("spec"))
                .or(() -> csvMetadata.stream().findFirst().map(CsvMetadata::read));
        // A CSV without install modes supports none, but in olm.csv.metadata their absence means unknown.
        return spec.filter(found -> !objects.isEmpty() || found.has("installModes"))
                .map(BundleClusterRequirements::read)
                .orElse(null);
    }

    private static List<CsvSpec.RelatedImage> relatedImages(DocumentField blob, PackageProblemReporter warnings) {
        return blob.get("relatedImages").items().stream()
                .map(item -> new CsvSpec.RelatedImage(item.get("name").text(), image(item.get("image"), warnings)))
                .toList();
    }

    private static String image(DocumentField field, PackageProblemReporter warnings) {
        if (!field.text().isEmpty() && !ImageReferenceValidator.isWellFormed(field.text())) {
            warnings.tolerate(field.location(), field.error(ImageReferenceValidator.errorMessage(field.text())));
        }
        return field.text();
    }

    private static List<ObjectNode> objects(DocumentField data, ParseMemoryLimiter budget) {
        byte[] content = decode(data);
        List<JsonNode> documents;
        try {
            documents = Yaml.read(content, "decoded data", budget).stream()
                    .map(YamlDocument::json)
                    .toList();
        } catch (InputException e) {
            throw data.error(e.message().withPrefix("does not contain a manifest: "));
        }
        if (documents.isEmpty() || !documents.stream().allMatch(JsonNode::isObject)) {
            throw data.error("must be a base64-encoded JSON or YAML manifest");
        }
        return documents.stream().map(ObjectNode.class::cast).toList();
    }

    static byte[] decode(DocumentField base64) {
        try {
            return Base64.getDecoder().decode(base64.text().replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException e) {
            throw base64.error("is not base64", "encode it again");
        }
    }
}
