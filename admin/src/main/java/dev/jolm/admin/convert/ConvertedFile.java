package dev.jolm.admin.convert;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.bundle.BundleManifests;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.model.KubeObject;
import dev.jolm.model.TextFiles;
import dev.jolm.model.yaml.Document;
import dev.jolm.model.yaml.YamlWriter;
import dev.jolm.planner.convert.Change;
import dev.jolm.planner.convert.Converted;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A manifest file that conversion changes.
 *
 * @param path below the source
 */
public record ConvertedFile(
        String path, List<Change> changes, @JsonIgnore String text) {
    private static final int MAX_HEADER_BYTES = 64 << 10;

    /** None if it stays as it is. */
    static Optional<ConvertedFile> of(NamedPath file, String path) {
        List<Change> changes = new ArrayList<>();
        List<JsonNode> documents = new ArrayList<>();
        for (Document document : file.documents()) {
            BundleManifests.flatten(Field.of(document))
                    .filter(BundleManifests::isManifest)
                    .forEach(manifest -> convert(manifest).ifPresent(changes::add));
            documents.add(document.json());
        }
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(new ConvertedFile(path, changes, text(file, documents)));
    }

    /** Changes the manifest where it stands in its document. */
    private static Optional<Change> convert(Field manifest) {
        if (BundleManifests.isCsv(manifest)) {
            // This refuses a malformed CSV, and keeps an unquoted 1.20 from being written as 1.2.
            BundleManifests.manifests(List.of(manifest), manifest.location().file());
        }
        ObjectNode json = (ObjectNode) manifest.json();
        Optional<Converted> converted = Converted.of(new KubeObject(json));
        converted.ifPresent(result -> json.removeAll().setAll(result.json()));
        return converted.map(Converted::change);
    }

    private static String text(NamedPath file, List<JsonNode> documents) {
        if (file.fileName().toLowerCase(Locale.ROOT).endsWith(".json")) {
            return documents.stream()
                    .map(document -> document.toPrettyString() + "\n")
                    .collect(joining());
        }
        return header(file) + documents.stream().map(YamlWriter::write).collect(joining("---\n"));
    }

    /** The comments at the top, where a licence would be. */
    private static String header(NamedPath file) {
        return TextFiles.decode(file.bytes(MAX_HEADER_BYTES))
                .lines()
                .dropWhile(line -> line.isBlank() || line.strip().equals("---"))
                .takeWhile(line -> line.startsWith("#"))
                .map(line -> line + "\n")
                .collect(joining());
    }
}
