package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * An OCI image on disk. It is reproducible, with no local timestamps, owners or file order, and its files are
 * world-readable.
 */
final class BuiltImage {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Map<OciDescriptor, Path> blobs = new LinkedHashMap<>();
    private final byte[] manifest;

    BuiltImage(ImageBuildInput content, Path scratch) throws IOException {
        Path layerFile = scratch.resolve("layer");
        ObjectNode config = Json.object().put("architecture", "amd64").put("os", "linux");
        config.putObject("config").set("Labels", Json.tree(content.labels()));
        config.putObject("rootfs")
                .put("type", "layers")
                .putArray("diff_ids")
                .add(writeLayer(content.files(), layerFile));
        Path configFile = Files.writeString(scratch.resolve("config"), config.toString());

        ObjectNode json = Json.object().put("schemaVersion", 2).put("mediaType", ImageManifest.OCI_MANIFEST);
        json.set("config", describe("application/vnd.oci.image.config.v1+json", configFile));
        json.putArray("layers").add(describe("application/vnd.oci.image.layer.v1.tar+gzip", layerFile));
        this.manifest = json.toString().getBytes(UTF_8);
    }

    /** Returns the image's digest. */
    String push(RepositoryClient repository, String tag) throws IOException {
        for (Map.Entry<OciDescriptor, Path> blob : blobs.entrySet()) {
            repository.upload(blob.getKey(), blob.getValue());
        }
        repository.putManifest(tag, manifest);
        return digest();
    }

    String digest() {
        return Digests.of(manifest);
    }

    private JsonNode describe(String mediaType, Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            var descriptor = new OciDescriptor(mediaType, Digests.of(in, "sha256:"), Files.size(file));
            blobs.put(descriptor, file);
            return Json.tree(descriptor);
        }
    }

    /** Returns the digest of the archive before compression. */
    private static String writeLayer(SortedMap<String, Path> files, Path target) throws IOException {
        MessageDigest hash = Hashes.digest("SHA-256");
        try (OutputStream stored = Files.newOutputStream(target);
                var archive = new TarArchiveOutputStream(
                        new BufferedOutputStream(
                                new DigestOutputStream(new GZIPOutputStream(stored, BUFFER_BYTES), hash), BUFFER_BYTES),
                        UTF_8.name())) {
            archive.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            Set<String> directories = new HashSet<>();
            for (Map.Entry<String, Path> file : files.entrySet()) {
                String name = file.getKey();
                for (int slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1)) {
                    if (directories.add(name.substring(0, slash))) {
                        archive.putArchiveEntry(entry(name.substring(0, slash + 1), 0));
                        archive.closeArchiveEntry();
                    }
                }
                archive.putArchiveEntry(entry(name, Files.size(file.getValue())));
                Files.copy(file.getValue(), archive);
                archive.closeArchiveEntry();
            }
        }
        return "sha256:" + HexFormat.of().formatHex(hash.digest());
    }

    private static TarArchiveEntry entry(String name, long size) {
        var entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setLastModifiedTime(FileTime.fromMillis(0));
        return entry;
    }
}
