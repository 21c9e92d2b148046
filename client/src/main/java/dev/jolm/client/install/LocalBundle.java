package dev.jolm.client.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.registry.oci.ImageBuildInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A bundle in a local directory.
 *
 * @param hash a hash of its files, to distinguish a modified bundle from the installed one of the same name
 */
record LocalBundle(
        Path directory, String packageName, ClusterServiceVersion csv, ImageBuildInput content, String hash) {
    static final String CHANNEL = "local";
    private static final int HASH_LENGTH = 8;

    /** @throws InputException if the directory is not a readable bundle */
    static LocalBundle read(Path directory) {
        ImageBuildInput content = ImageBuildInput.ofBundle(directory);
        MessageDigest digest = Hashes.digest("SHA-256");
        content.files()
                .forEach((name, file) ->
                        digest.update((name + " " + Hashes.sha256(bytes(file)) + "\n").getBytes(UTF_8)));
        return new LocalBundle(
                directory,
                BundleMetadataDirectory.read(PathWithDisplayName.of(directory)).packageName(),
                BundleManifestReader.read(directory, directory.toString()).csv(),
                content,
                HexFormat.of().formatHex(digest.digest()).substring(0, HASH_LENGTH));
    }

    String tag() {
        return "v" + csv.version().orElse(Version.ZERO).toString().replace('+', '_') + "-" + hash;
    }

    boolean isInstalledAs(ClusterServiceVersion installed) {
        return BundleRef.of(installed)
                .filter(bundle -> bundle.image().endsWith(":" + tag()))
                .isPresent();
    }

    /** A CSV can only be replaced by one with a different name, so a modified bundle gets its hash appended. */
    String releaseName(List<ClusterServiceVersion> installed) {
        Pattern same = Pattern.compile(Pattern.quote(csv.name()) + "(-[0-9a-f]{" + HASH_LENGTH + "})?");
        return installed.stream()
                .filter(this::isInstalledAs)
                .map(Resource::name)
                .findFirst()
                .orElseGet(() -> installed.stream()
                                .anyMatch(one -> same.matcher(one.name()).matches())
                        ? csv.name() + "-" + hash
                        : csv.name());
    }

    /** Copies the bundle to an empty directory, and renames its CSV. */
    void copy(Path target, String releaseName) {
        content.files().forEach((name, file) -> {
            try {
                Files.createDirectories(requireNonNull(target.resolve(name).getParent()));
                Files.write(
                        target.resolve(name),
                        releaseName.equals(csv.name()) ? bytes(file) : renamed(file, releaseName));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /**
     * A catalog that contains only the copy.
     *
     * @param entry its channel entry, which upgrades from the installed releases
     */
    CatalogLoadResult catalog(Path copy, Channel.Entry entry, DiskSpool spool) {
        // Read the original first, so that errors point to the author's files.
        requireUsable(directory, spool);
        CatalogPackage found = requireUsable(copy, spool);
        var channels = new TreeMap<>(Map.of(CHANNEL, new Channel(CHANNEL, List.of(entry), "")));
        return new CatalogLoadResult(
                Catalog.of(List.of(
                        new CatalogPackage(packageName, CHANNEL, channels, found.bundles(), "", found.display()))),
                List.of());
    }

    private CatalogPackage requireUsable(Path bundle, DiskSpool spool) {
        CatalogLoadResult loaded =
                LocalCatalogLoader.read(List.of(bundle), LocalCatalogLoader.Options.DEFAULT, spool, progress -> {});
        loaded.errors().stream().findFirst().ifPresent(error -> {
            throw new InputException(error.location(), error.message());
        });
        return loaded.catalog().find(packageName).orElseThrow();
    }

    private static byte[] renamed(Path file, String releaseName) {
        PathWithDisplayName named = PathWithDisplayName.of(file);
        if (!BundleManifestReader.mentionsCsv(named)
                || BundleManifestReader.inFile(named).stream().noneMatch(BundleManifestReader::isCsv)) {
            return bytes(file);
        }
        var text = new StringBuilder();
        for (DocumentField document : BundleManifestReader.inFile(named)) {
            JsonNode object = document.json().deepCopy();
            if (BundleManifestReader.isCsv(document)) {
                object.withObject("/metadata").put("name", releaseName);
            }
            text.append("---\n").append(YamlWriter.write(object));
        }
        return text.toString().getBytes(UTF_8);
    }

    private static byte[] bytes(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new InputException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }
}
