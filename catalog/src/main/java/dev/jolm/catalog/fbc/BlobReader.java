package dev.jolm.catalog.fbc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.Property;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.files.Field;
import dev.jolm.model.InputException;
import dev.jolm.model.api.Icon;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and validates individual objects of a file-based catalog. Thread-safe. */
public final class BlobReader {
    static final String IGNORE_HINT = "if this file is not part of the catalog, list it in " + IndexIgnore.FILE_NAME;

    private static final Pattern SERVABLE_NAME = Pattern.compile("[a-zA-Z0-9][a-zA-Z0-9._-]*");

    private final Spool spool;
    private final GraphBudget graph = new GraphBudget();
    private final BundleBlobReader bundles;

    public BlobReader(Spool spool) {
        this.spool = spool;
        this.bundles = new BundleBlobReader(spool, graph);
    }

    /**
     * Returns the parsed object and its problems, or only the problems if it is unusable.
     *
     * @throws InputException if the catalog read so far exceeds the memory limit
     */
    public List<Part> read(Field blob) {
        String packageName = packageOf(blob);
        List<Part> parts = new ArrayList<>();
        try {
            parts.add(part(blob, new Remarks(packageName, problem -> parts.add(new Part.Reported(problem, false)))));
        } catch (InputException e) {
            parts.add(new Part.Reported(Problem.error(blob.location(), packageName, e), true));
        }
        parts.forEach(graph::charge);
        graph.check(blob.location());
        return parts;
    }

    /** Empty if the object has none, or is malformed. */
    public static String schemaOf(Field blob) {
        return blob.has("schema") ? blob.get("schema").json().asText() : "";
    }

    /** Empty if the object names none, or is malformed. */
    public static String packageOf(Field blob) {
        String key = schemaOf(blob).equals(Schemas.PACKAGE) ? "name" : "package";
        return blob.has(key) ? blob.get(key).json().asText() : "";
    }

    private Part part(Field blob, Remarks warnings) {
        if (!blob.has("schema")) {
            throw blob.error("has no schema; every object of a catalog needs one, such as olm.package; " + IGNORE_HINT);
        }
        Set<String> keys = new HashSet<>();
        for (String key : blob.keys()) {
            if (!keys.add(key.toLowerCase(Locale.ROOT))) {
                throw blob.get(key).error("is set twice with different capitalization; remove one");
            }
        }
        blob.get("name").text();
        blob.get("package").text();
        return switch (blob.get("schema").requiredText()) {
            case Schemas.PACKAGE -> packagePart(blob);
            case Schemas.CHANNEL -> channel(blob, warnings);
            case Schemas.BUNDLE -> new Part.OfBundle(blob.location(), bundles.read(blob, warnings));
            case Schemas.DEPRECATIONS -> deprecations(blob);
            default -> custom(blob, warnings);
        };
    }

    private Part packagePart(Field blob) {
        var display =
                new CatalogPackage.Display(blob.get("description").text(), icon(blob.get("icon")), properties(blob));
        return new Part.OfPackage(
                blob.location(),
                blob.get("name").requiredText(),
                blob.get("defaultChannel").text(),
                spool.put(display));
    }

    private static @Nullable Icon icon(Field icon) {
        Field data = icon.get("base64data");
        return BundleBlobReader.decode(data).length == 0
                ? null
                : new Icon(data.text(), icon.get("mediatype").text());
    }

    private static Part channel(Field blob, Remarks warnings) {
        List<Channel.Entry> entries = blob.get("entries").items().stream()
                .map(entry -> entry(entry, warnings))
                .toList();
        return new Part.OfChannel(
                blob.location(),
                blob.get("package").requiredText(),
                new Channel(blob.get("name").requiredText(), entries, "", properties(blob)));
    }

    private static Channel.Entry entry(Field entry, Remarks warnings) {
        Field skipRange = entry.get("skipRange");
        if (!skipRange.text().isEmpty()) {
            warnings.checkRange(skipRange);
        }
        return new Channel.Entry(
                entry.get("name").requiredText(),
                entry.get("replaces").text(),
                entry.get("skips").items().stream().map(Field::requiredText).toList(),
                skipRange.text());
    }

    private static List<Property> properties(Field blob) {
        return blob.get("properties").items().stream()
                .map(PropertyReader::verbatim)
                .toList();
    }

    private static Part deprecations(Field blob) {
        List<Part.Notice> notices =
                blob.get("entries").items().stream().map(BlobReader::notice).toList();
        return new Part.OfDeprecations(blob.location(), blob.get("package").requiredText(), notices);
    }

    private static Part.Notice notice(Field entry) {
        Field schema = entry.get("reference").get("schema");
        Field name = entry.get("reference").get("name");
        if (!List.of(Schemas.PACKAGE, Schemas.CHANNEL, Schemas.BUNDLE).contains(schema.text())) {
            throw schema.error("must be olm.package, olm.channel or olm.bundle");
        }
        boolean ofPackage = schema.text().equals(Schemas.PACKAGE);
        if (ofPackage && !name.text().isEmpty()) {
            throw name.error("must not be set in a reference to the package; remove it");
        }
        return new Part.Notice(
                entry.location(),
                schema.text(),
                ofPackage ? "" : name.requiredText(),
                entry.get("message").requiredText());
    }

    private Part custom(Field blob, Remarks warnings) {
        for (Field name : List.of(blob.get("schema"), blob.get("package"))) {
            if (!name.text().isEmpty() && !SERVABLE_NAME.matcher(name.text()).matches()) {
                warnings.warn(
                        name.location(),
                        "opm cannot serve an object with the schema or package \"" + name.text()
                                + "\"; use only letters, digits, dots, dashes and underscores");
            }
        }
        return new Part.Custom(new LoadedCatalog.CustomBlob(
                blob.get("schema").text(),
                blob.get("package").text(),
                spool.put((ObjectNode) blob.json(), ObjectNode.class)));
    }
}
