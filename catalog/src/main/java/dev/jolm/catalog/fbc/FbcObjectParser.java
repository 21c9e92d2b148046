package dev.jolm.catalog.fbc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.v0.Icon;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.files.DocumentField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and validates individual objects of a file-based catalog. Thread-safe. */
public final class FbcObjectParser {
    static final String IGNORE_HINT = "if this file is not part of the catalog, list it in " + IndexIgnore.FILE_NAME;

    private static final Pattern SERVABLE_NAME = Pattern.compile("[a-zA-Z0-9][a-zA-Z0-9._-]*");

    private final DiskSpool spool;
    private final CatalogMemoryLimiter graph = new CatalogMemoryLimiter();
    private final BundleBlobReader bundles;

    public FbcObjectParser(DiskSpool spool) {
        this.spool = spool;
        this.bundles = new BundleBlobReader(spool, graph);
    }

    /**
     * Returns the parsed object and its problems, or only the problems if it is unusable.
     *
     * @throws InputException if the catalog read so far exceeds the memory limit
     */
    public List<CatalogFragment> read(DocumentField blob) {
        String packageName = packageOf(blob);
        List<CatalogFragment> catalogFragments = new ArrayList<>();
        try {
            catalogFragments.add(part(
                    blob,
                    new PackageProblemReporter(
                            packageName,
                            problem -> catalogFragments.add(new CatalogFragment.Reported(problem, false)))));
        } catch (InputException e) {
            catalogFragments.add(
                    new CatalogFragment.Reported(CatalogProblem.error(blob.location(), packageName, e), true));
        }
        catalogFragments.forEach(graph::charge);
        graph.check(blob.location());
        return catalogFragments;
    }

    /** Empty if the object has none, or is malformed. */
    public static String schemaOf(DocumentField blob) {
        return blob.has("schema") ? blob.get("schema").json().asText() : "";
    }

    /** Empty if the object names none, or is malformed. */
    public static String packageOf(DocumentField blob) {
        String key = schemaOf(blob).equals(FbcSchemaNames.PACKAGE) ? "name" : "package";
        return blob.has(key) ? blob.get(key).json().asText() : "";
    }

    private CatalogFragment part(DocumentField blob, PackageProblemReporter warnings) {
        if (!blob.has("schema")) {
            throw blob.error(
                    "has no schema", "every object of a catalog needs one, such as olm.package; " + IGNORE_HINT);
        }
        Set<String> keys = new HashSet<>();
        for (String key : blob.keys()) {
            if (!keys.add(key.toLowerCase(Locale.ROOT))) {
                throw blob.get(key).error("is set twice with different capitalization", "remove one");
            }
        }
        blob.get("name").text();
        blob.get("package").text();
        return switch (blob.get("schema").requiredText()) {
            case FbcSchemaNames.PACKAGE -> packagePart(blob);
            case FbcSchemaNames.CHANNEL -> channel(blob, warnings);
            case FbcSchemaNames.BUNDLE -> new CatalogFragment.OfBundle(blob.location(), bundles.read(blob, warnings));
            case FbcSchemaNames.DEPRECATIONS -> deprecations(blob);
            default -> custom(blob, warnings);
        };
    }

    private CatalogFragment packagePart(DocumentField blob) {
        var display =
                new CatalogPackage.Display(blob.get("description").text(), icon(blob.get("icon")), properties(blob));
        return new CatalogFragment.OfPackage(
                blob.location(),
                blob.get("name").requiredText(),
                blob.get("defaultChannel").text(),
                spool.put(display));
    }

    private static @Nullable Icon icon(DocumentField icon) {
        DocumentField data = icon.get("base64data");
        return BundleBlobReader.decode(data).length == 0
                ? null
                : new Icon(data.text(), icon.get("mediatype").text());
    }

    private static CatalogFragment channel(DocumentField blob, PackageProblemReporter warnings) {
        UpgradeEdgeField.warnOfNearMisses(blob, false, warnings);
        List<Channel.Entry> entries = blob.get("entries").items().stream()
                .map(entry -> entry(entry, warnings))
                .toList();
        return new CatalogFragment.OfChannel(
                blob.location(),
                blob.get("package").requiredText(),
                new Channel(blob.get("name").requiredText(), entries, "", properties(blob)));
    }

    private static Channel.Entry entry(DocumentField entry, PackageProblemReporter warnings) {
        UpgradeEdgeField.warnOfNearMisses(entry, true, warnings);
        return new Channel.Entry(
                entry.get("name").requiredText(),
                entry.get("replaces").text(),
                entry.get("skips").items().stream()
                        .map(DocumentField::requiredText)
                        .toList(),
                skipRange(entry.get("skipRange"), warnings));
    }

    /** A malformed range is ignored, as by upstream OLM's resolver. */
    private static String skipRange(DocumentField field, PackageProblemReporter warnings) {
        String range = field.text();
        try {
            if (!range.isEmpty()) {
                warnings.checkRange(field);
            }
            return range;
        } catch (InputException e) {
            warnings.tolerate(field.location(), e);
            return "";
        }
    }

    private static List<BundleProperty> properties(DocumentField blob) {
        return blob.get("properties").items().stream()
                .map(BundlePropertyValidator::verbatim)
                .toList();
    }

    private static CatalogFragment deprecations(DocumentField blob) {
        List<CatalogFragment.Notice> notices = blob.get("entries").items().stream()
                .map(FbcObjectParser::notice)
                .toList();
        return new CatalogFragment.OfDeprecations(
                blob.location(), blob.get("package").requiredText(), notices);
    }

    private static CatalogFragment.Notice notice(DocumentField entry) {
        DocumentField schema = entry.get("reference").get("schema");
        DocumentField name = entry.get("reference").get("name");
        if (!List.of(FbcSchemaNames.PACKAGE, FbcSchemaNames.CHANNEL, FbcSchemaNames.BUNDLE)
                .contains(schema.text())) {
            throw schema.error("must be olm.package, olm.channel or olm.bundle");
        }
        boolean ofPackage = schema.text().equals(FbcSchemaNames.PACKAGE);
        if (ofPackage && !name.text().isEmpty()) {
            throw name.error("must not be set in a reference to the package", "remove it");
        }
        return new CatalogFragment.Notice(
                entry.location(),
                schema.text(),
                ofPackage ? "" : name.requiredText(),
                entry.get("message").requiredText());
    }

    private CatalogFragment custom(DocumentField blob, PackageProblemReporter warnings) {
        for (DocumentField name : List.of(blob.get("schema"), blob.get("package"))) {
            if (!name.text().isEmpty() && !SERVABLE_NAME.matcher(name.text()).matches()) {
                warnings.warn(
                        name.location(),
                        "opm cannot serve an object with the schema or package \"" + name.text() + "\"",
                        "use only letters, digits, dots, dashes and underscores");
            }
        }
        return new CatalogFragment.Custom(new CatalogLoadResult.CustomBlob(
                blob.get("schema").text(),
                blob.get("package").text(),
                spool.put((ObjectNode) blob.json(), ObjectNode.class)));
    }
}
