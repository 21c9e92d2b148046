package dev.jolm.engine.check.rules;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.engine.check.finding.CheckRule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** Checks the files and annotations of a registry+v1 bundle, where upstream OLM is stricter than jolm. */
final class BundleLayoutRules {
    private static final int UPSTREAM_LIMIT = 1 << 20;
    private static final int NEARLY_FULL = UPSTREAM_LIMIT * 85 / 100;
    private static final Map<String, String> USUAL_VALUES =
            Map.of("mediatype.v1", "registry+v1", "manifests.v1", "manifests/", "metadata.v1", "metadata/");

    private BundleLayoutRules() {}

    static void check(
            BundleReadListener.BundleDirectory bundleDirectory,
            List<DocumentField> documents,
            BundleFindingReporter bundleFindings) {
        annotations(bundleDirectory, bundleFindings);
        channels(bundleDirectory.metadata(), bundleFindings);
        Map<String, List<DocumentField>> byFile = documents.stream()
                .collect(Collectors.groupingBy(document -> document.location().file()));
        bundleDirectory
                .manifests()
                .children()
                .forEach(file -> file(file, byFile.getOrDefault(file.name(), List.of()), bundleFindings));
        size(bundleDirectory.manifests(), bundleFindings);
    }

    private static void annotations(
            BundleReadListener.BundleDirectory bundleDirectory, BundleFindingReporter bundleFindings) {
        USUAL_VALUES.forEach((suffix, usual) -> {
            DocumentField annotation = bundleDirectory.metadata().annotation(suffix);
            if (Json.text(annotation.json()).isEmpty()) {
                bundleFindings.add(
                        CheckRule.UPSTREAM_VALIDATION,
                        annotation.location(),
                        "the annotation " + suffix + " is missing",
                        "set it to " + usual);
            }
        });
        DocumentField named = bundleDirectory.metadata().annotation("manifests.v1");
        String given = BundleMetadataDirectory.trimSlashes(named.text());
        if (!given.isEmpty()
                && !bundleDirectory.manifests().equals(bundleDirectory.root().resolve(given))) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_LAYOUT,
                    named.location(),
                    "the annotation manifests.v1 names " + named.text() + ", where upstream OLM finds nothing",
                    "set it to manifests/");
        }
        if (!bundleDirectory.root().resolve("metadata/annotations.yaml").isFile()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_LAYOUT,
                    named.location(),
                    "upstream OLM reads annotations only from metadata/annotations.yaml when installing",
                    "rename this file");
        }
    }

    private static void channels(BundleMetadataDirectory metadata, BundleFindingReporter bundleFindings) {
        DocumentField channels = metadata.annotation("channels.v1");
        List<String> names = List.of(channels.rawText().split(",", -1));
        if (channels.rawText().isBlank()) {
            bundleFindings.add(
                    CheckRule.CHANNELS,
                    channels.location(),
                    "the annotation channels.v1 is missing or empty",
                    "list the bundle's channels there, separated by commas");
        } else if (names.stream().anyMatch(name -> !name.equals(name.strip()))) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_LAYOUT,
                    channels.location(),
                    "upstream's tools keep the spaces in \"" + channels.rawText() + "\" as part of the channels' names",
                    "remove the spaces");
        }
        List<String> unusual = names.stream()
                .map(String::strip)
                .filter(name -> !name.matches("|(candidate|fast|stable).*"))
                .toList();
        if (!unusual.isEmpty()) {
            bundleFindings.add(
                    CheckRule.NAMING,
                    channels.location(),
                    "the stability level is not clear from the channel name " + UntrustedTextFormatter.list(unusual, 3),
                    "start names with candidate, fast or stable");
        }
        DocumentField preferred = metadata.annotation("channel.default.v1");
        if (!preferred.json().isMissingNode() && preferred.rawText().isBlank()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_VALIDATION,
                    preferred.location(),
                    "the annotation channel.default.v1 is empty",
                    "name a channel, or remove it");
        }
    }

    private static void file(
            PathWithDisplayName file, List<DocumentField> manifests, BundleFindingReporter bundleFindings) {
        if (file.isDirectory()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_LAYOUT,
                    file.location(),
                    "jolm skips a directory among the manifests, and upstream OLM fails on it",
                    "move its files up, or remove it");
        } else if (manifests.isEmpty()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_VALIDATION,
                    file.location(),
                    "this file is skipped because it is hidden or contains no manifest",
                    "move it out of the bundle's manifests");
        } else if (manifests.size() > 1) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_LAYOUT,
                    manifests.get(1).location(),
                    "upstream OLM installs only the first of this file's " + manifests.size() + " objects",
                    "put each object in its own file");
        }
    }

    /** Upstream unpacks a bundle into one ConfigMap, each file compressed and then encoded. */
    private static void size(PathWithDisplayName manifests, BundleFindingReporter bundleFindings) {
        List<PathWithDisplayName> files = manifests.visibleFiles().stream()
                .filter(PathWithDisplayName::isFile)
                .toList();
        if (encoded(files.stream()
                        .mapToLong(file -> file.path().toFile().length())
                        .sum())
                < NEARLY_FULL) {
            return;
        }
        long size = files.stream().mapToLong(file -> encoded(compressed(file))).sum();
        if (size > NEARLY_FULL) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_SIZE,
                    manifests.location(),
                    "the manifests use " + size * 100 / UPSTREAM_LIMIT + "% of the 1 MiB that upstream OLM can unpack",
                    "shorten the descriptions in the CRDs, or the icon");
        }
    }

    private static long encoded(long bytes) {
        return (bytes + 2) / 3 * 4;
    }

    private static long compressed(PathWithDisplayName file) {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            Files.copy(file.path(), out);
        } catch (IOException e) {
            throw new InputException(file.location(), "cannot be read: " + e.getMessage(), "make it readable");
        }
        return packed.size();
    }
}
