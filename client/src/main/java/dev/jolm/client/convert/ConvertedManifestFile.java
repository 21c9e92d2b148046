package dev.jolm.client.convert;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.engine.convert.ConversionNote;
import dev.jolm.engine.convert.ConvertedObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A manifest file that conversion changes.
 *
 * @param path relative to the source directory
 */
public record ConvertedManifestFile(
        String path,
        List<ConversionNote> changes,
        @JsonIgnore String text) {
    private static final int MAX_HEADER_BYTES = 64 << 10;

    /** Empty if the file needs no conversion. */
    static Optional<ConvertedManifestFile> of(PathWithDisplayName file, String path) {
        List<ConversionNote> conversionNotes = new ArrayList<>();
        List<JsonNode> documents = new ArrayList<>();
        for (YamlDocument document : file.documents()) {
            BundleManifestReader.flatten(DocumentField.of(document))
                    .filter(BundleManifestReader::isManifest)
                    .forEach(manifest -> convert(manifest).ifPresent(conversionNotes::add));
            documents.add(document.json());
        }
        return conversionNotes.isEmpty()
                ? Optional.empty()
                : Optional.of(new ConvertedManifestFile(path, conversionNotes, text(file, documents)));
    }

    /** Converts the manifest in place. */
    private static Optional<ConversionNote> convert(DocumentField manifest) {
        if (BundleManifestReader.isCsv(manifest)) {
            // This rejects a malformed CSV, and keeps an unquoted 1.20 from being written as 1.2.
            BundleManifestReader.manifests(
                    List.of(manifest), manifest.location().file());
        }
        ObjectNode json = (ObjectNode) manifest.json();
        Optional<ConvertedObject> converted = ConvertedObject.of(new KubeObject(json));
        converted.ifPresent(result -> json.removeAll().setAll(result.json()));
        return converted.map(ConvertedObject::change);
    }

    private static String text(PathWithDisplayName file, List<JsonNode> documents) {
        if (file.fileName().toLowerCase(Locale.ROOT).endsWith(".json")) {
            return documents.stream()
                    .map(document -> document.toPrettyString() + "\n")
                    .collect(joining());
        }
        return header(file) + documents.stream().map(YamlWriter::write).collect(joining("---\n"));
    }

    /** The leading comments, which may be a license header. */
    private static String header(PathWithDisplayName file) {
        return TextFileReader.decode(file.bytes(MAX_HEADER_BYTES))
                .lines()
                .dropWhile(line -> line.isBlank() || line.strip().equals("---"))
                .takeWhile(line -> line.startsWith("#"))
                .map(line -> line + "\n")
                .collect(joining());
    }
}
