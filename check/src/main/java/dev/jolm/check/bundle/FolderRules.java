package dev.jolm.check.bundle;

import dev.jolm.catalog.bundle.BundleMetadata;
import dev.jolm.catalog.bundle.BundleObserver;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** Checks the files and annotations of a registry+v1 bundle, where upstream OLM is stricter than jolm. */
final class FolderRules {
    private static final int UPSTREAM_LIMIT = 1 << 20;
    private static final int NEARLY_FULL = UPSTREAM_LIMIT * 85 / 100;
    private static final Map<String, String> USUAL_VALUES =
            Map.of("mediatype.v1", "registry+v1", "manifests.v1", "manifests/", "metadata.v1", "metadata/");

    private FolderRules() {}

    static void check(BundleObserver.BundleDirectory bundleDirectory, List<Field> documents, Notes notes) {
        annotations(bundleDirectory, notes);
        channels(bundleDirectory.metadata(), notes);
        Map<String, List<Field>> byFile = documents.stream()
                .collect(Collectors.groupingBy(document -> document.location().file()));
        bundleDirectory
                .manifests()
                .children()
                .forEach(file -> file(file, byFile.getOrDefault(file.name(), List.of()), notes));
        size(bundleDirectory.manifests(), notes);
    }

    private static void annotations(BundleObserver.BundleDirectory bundleDirectory, Notes notes) {
        USUAL_VALUES.forEach((suffix, usual) -> {
            Field annotation = bundleDirectory.metadata().annotation(suffix);
            if (Json.text(annotation.json()).isEmpty()) {
                notes.add(
                        Rule.UPSTREAM_VALIDATION,
                        annotation.location(),
                        "the annotation " + suffix + " is missing",
                        "set it to " + usual);
            }
        });
        Field named = bundleDirectory.metadata().annotation("manifests.v1");
        String given = named.text().replaceAll("^/+|/+$", "");
        if (!given.isEmpty()
                && !bundleDirectory.manifests().equals(bundleDirectory.root().resolve(given))) {
            notes.add(
                    Rule.UPSTREAM_LAYOUT,
                    named.location(),
                    "the annotation manifests.v1 names " + named.text() + ", where upstream OLM finds nothing",
                    "set it to manifests/");
        }
        if (!bundleDirectory.root().resolve("metadata/annotations.yaml").isFile()) {
            notes.add(
                    Rule.UPSTREAM_LAYOUT,
                    named.location(),
                    "upstream OLM reads annotations only from metadata/annotations.yaml when installing",
                    "rename this file");
        }
    }

    private static void channels(BundleMetadata metadata, Notes notes) {
        Field channels = metadata.annotation("channels.v1");
        List<String> names = List.of(channels.rawText().split(",", -1));
        if (channels.rawText().isBlank()) {
            notes.add(
                    Rule.CHANNELS,
                    channels.location(),
                    "the annotation channels.v1 is missing or empty",
                    "list the bundle's channels there, separated by commas");
        } else if (names.stream().anyMatch(name -> !name.equals(name.strip()))) {
            notes.add(
                    Rule.UPSTREAM_LAYOUT,
                    channels.location(),
                    "upstream's tools keep the spaces in \"" + channels.rawText() + "\" as part of the channels' names",
                    "remove the spaces");
        }
        List<String> unusual = names.stream()
                .map(String::strip)
                .filter(name -> !name.matches("|(candidate|fast|stable).*"))
                .toList();
        if (!unusual.isEmpty()) {
            notes.add(
                    Rule.NAMING,
                    channels.location(),
                    "the stability level is not clear from the channel name " + Text.list(unusual, 3),
                    "start names with candidate, fast or stable");
        }
        Field preferred = metadata.annotation("channel.default.v1");
        if (!preferred.json().isMissingNode() && preferred.rawText().isBlank()) {
            notes.add(
                    Rule.UPSTREAM_VALIDATION,
                    preferred.location(),
                    "the annotation channel.default.v1 is empty",
                    "name a channel, or remove it");
        }
    }

    private static void file(NamedPath file, List<Field> manifests, Notes notes) {
        if (file.isDirectory()) {
            notes.add(
                    Rule.UPSTREAM_LAYOUT,
                    file.location(),
                    "jolm skips a directory among the manifests, and upstream OLM fails on it",
                    "move its files up, or remove it");
        } else if (manifests.isEmpty()) {
            notes.add(
                    Rule.UPSTREAM_VALIDATION,
                    file.location(),
                    "this file is skipped because it is hidden or contains no manifest",
                    "move it out of the bundle's manifests");
        } else if (manifests.size() > 1) {
            notes.add(
                    Rule.UPSTREAM_LAYOUT,
                    manifests.get(1).location(),
                    "upstream OLM installs only the first of this file's " + manifests.size() + " objects",
                    "put each object in its own file");
        }
    }

    /** Upstream unpacks a bundle into one ConfigMap, each file compressed and then encoded. */
    private static void size(NamedPath manifests, Notes notes) {
        List<NamedPath> files =
                manifests.visibleFiles().stream().filter(NamedPath::isFile).toList();
        if (encoded(files.stream()
                        .mapToLong(file -> file.path().toFile().length())
                        .sum())
                < NEARLY_FULL) {
            return;
        }
        long size = files.stream().mapToLong(file -> encoded(compressed(file))).sum();
        if (size > NEARLY_FULL) {
            notes.add(
                    Rule.UPSTREAM_SIZE,
                    manifests.location(),
                    "the manifests use " + size * 100 / UPSTREAM_LIMIT + "% of the 1 MiB that upstream OLM can unpack",
                    "shorten the descriptions in the CRDs, or the icon");
        }
    }

    private static long encoded(long bytes) {
        return (bytes + 2) / 3 * 4;
    }

    private static long compressed(NamedPath file) {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            Files.copy(file.path(), out);
        } catch (IOException e) {
            throw new InputException(file.location(), "cannot be read: " + e.getMessage() + "; make it readable");
        }
        return packed.size();
    }
}
