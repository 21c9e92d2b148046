package dev.jolm.catalog.fbc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes a package's {@code olm.deprecations} object in a file-based catalog, and keeps every other line as it is. */
public final class DeprecationsFileEditor {
    private static final Pattern BETWEEN_DOCUMENTS = Pattern.compile("(?s)\\s*|#.*|(?:---|\\.\\.\\.)\\s*(?:#.*)?");
    private static final Pattern JSON_START = Pattern.compile("\\s*\\{\\s*\"");
    private static final Pattern YAML_SEPARATOR = Pattern.compile("(?m)^---");

    private final CatalogPackage found;
    private final PathWithDisplayName file;

    /**
     * Reads one package.
     *
     * @throws InputException if the catalog does not have it, or it is invalid
     */
    public DeprecationsFileEditor(PathWithDisplayName root, String packageName, DiskSpool spool) {
        var blobs = new FbcObjectParser(spool);
        Map<String, PathWithDisplayName> files = new HashMap<>();
        List<CatalogFragment> fragments = new ArrayList<>();
        for (PathWithDisplayName each : FileBasedCatalogReader.files(root)) {
            if (FileBasedCatalogReader.mayDefine(each, packageName)) {
                files.put(each.name(), each);
                fragments.addAll(FileBasedCatalogReader.read(
                        each,
                        blob -> FbcObjectParser.packageOf(blob).equals(packageName) ? blobs.read(blob) : List.of()));
            }
        }
        var builder = new CatalogBuilder();
        builder.add(fragments);
        CatalogLoadResult loaded = builder.build();
        this.found = loaded.catalog()
                .find(packageName)
                .orElseThrow(
                        () -> loaded.errors().stream()
                                .findFirst()
                                .map(error -> new InputException(error.location(), error.message()))
                                .orElseGet(
                                        () -> new InputException(
                                                root.location(),
                                                "has no olm.package named " + packageName,
                                                "check the name; for bundles or a template, first write a catalog with jolm catalog build")));
        SourceLocation place = Stream.concat(
                        CatalogBuilder.select(fragments, CatalogFragment.OfDeprecations.class).stream()
                                .map(CatalogFragment.OfDeprecations::location),
                        CatalogBuilder.select(fragments, CatalogFragment.OfPackage.class).stream()
                                .map(CatalogFragment.OfPackage::location))
                .findFirst()
                .orElseThrow();
        this.file = requireNonNull(files.get(place.file()));
    }

    public CatalogPackage current() {
        return found;
    }

    /** Stores the notices of this package: where they are now, or else at the end of the file with its {@code olm.package}. */
    public void write(CatalogPackage changed) {
        Optional<ObjectNode> blob = PackageToFbcConverter.deprecations(changed);
        Outline before = outline(file.path());
        try {
            String text = edited(TextFileReader.decode(Files.readAllBytes(file.path())), before, blob);
            if (text.isBlank() && before.others.isEmpty()) {
                Files.delete(file.path());
                return;
            }
            CatalogOutputDirectory.edit(file.path().toRealPath(), text, result -> {
                if (!holds(result, before, blob)) {
                    throw new InputException(
                            file.location(),
                            "cannot be changed without disturbing its other objects",
                            "start each object on a line of its own");
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException("cannot change " + file.name() + ": " + e.getMessage(), e);
        }
    }

    private static String edited(String text, Outline outline, Optional<ObjectNode> blob) throws IOException {
        boolean json = JSON_START.matcher(text).lookingAt()
                && !YAML_SEPARATOR.matcher(text).find();
        String newline = text.contains("\r\n") ? "\r\n" : "\n";
        String document = blob.isEmpty()
                ? ""
                : CatalogWriter.text(blob.get(), json ? CatalogWriter.Format.json : CatalogWriter.Format.yaml)
                        .replace("\n", newline);
        if (outline.own == null) {
            return text + (text.endsWith("\n") ? "" : newline) + document;
        }
        List<String> lines = new ArrayList<>(List.of(text.split("(?<=\n)")));
        int start = Math.min(outline.firstLine, lines.size()) - 1;
        int end = Math.max(start + 1, Math.min(outline.nextLine - 1, lines.size()));
        while (end > start + 1 && BETWEEN_DOCUMENTS.matcher(lines.get(end - 1)).matches()) {
            end--;
        }
        if (start > 0 && lines.get(start - 1).strip().equals("---")) {
            start--;
        } else if (!lines.get(start).startsWith("---")) {
            document = document.replaceFirst("^---\\R", "");
        }
        lines.subList(start, end).clear();
        lines.add(start, document);
        return String.join("", lines);
    }

    private boolean holds(Path result, Outline before, Optional<ObjectNode> blob) {
        try {
            Outline after = outline(result);
            return after.others.equals(before.others) && Objects.equals(after.own, blob.orElse(null));
        } catch (InputException malformed) {
            return false;
        }
    }

    /** The package's deprecations in a file, where they and the next object start, and the hashes of the other objects. */
    private static final class Outline {
        final List<Integer> others = new ArrayList<>();

        @Nullable
        JsonNode own;

        int firstLine;
        int nextLine = Integer.MAX_VALUE;
    }

    private Outline outline(Path path) {
        var outline = new Outline();
        Yaml.forEach(path, file.name(), document -> {
            DocumentField blob = DocumentField.of(document);
            if (FbcObjectParser.schemaOf(blob).equals(FbcSchemaNames.DEPRECATIONS)
                    && FbcObjectParser.packageOf(blob).equals(found.name())) {
                outline.own = blob.json();
                outline.firstLine = blob.location().line();
            } else {
                outline.others.add(blob.json().hashCode());
                if (outline.own != null && outline.nextLine == Integer.MAX_VALUE) {
                    outline.nextLine = blob.location().line();
                }
            }
        });
        return outline;
    }
}
