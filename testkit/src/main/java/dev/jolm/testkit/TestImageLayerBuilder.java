package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Builds a layer entry by entry. Names are not sanitized, so tests can use malicious ones. */
public final class TestImageLayerBuilder {
    /** How a layer is stored. */
    public enum Compression {
        NONE,
        GZIP,
        ZSTD
    }

    private final List<Map.Entry<TarArchiveEntry, byte[]>> entries = new ArrayList<>();
    private Compression compression = Compression.GZIP;

    public TestImageLayerBuilder file(String name, String content) {
        return file(name, content.getBytes(UTF_8));
    }

    public TestImageLayerBuilder file(String name, byte[] content) {
        return add(name, TarConstants.LF_NORMAL, "", content);
    }

    /** Adds every file under a directory on disk as {@code name}, or at the root if the name is empty. */
    public TestImageLayerBuilder copy(String name, Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                file((name.isEmpty() ? "" : name + "/") + directory.relativize(file), Files.readAllBytes(file));
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TestImageLayerBuilder folder(String name) {
        return add(name + "/", TarConstants.LF_DIR, "", new byte[0]);
    }

    public TestImageLayerBuilder symbolicLink(String name, String target) {
        return add(name, TarConstants.LF_SYMLINK, target, new byte[0]);
    }

    public TestImageLayerBuilder hardLink(String name, String target) {
        return add(name, TarConstants.LF_LINK, target, new byte[0]);
    }

    public TestImageLayerBuilder compressed(Compression chosen) {
        compression = chosen;
        return this;
    }

    /** The layer as a registry stores it. */
    public byte[] bytes() {
        return switch (compression) {
            case NONE -> tar();
            case GZIP -> gzip(tar());
            case ZSTD -> Zstd.compress(tar());
        };
    }

    String mediaType() {
        String suffix =
                compression == Compression.NONE ? "" : "+" + compression.name().toLowerCase(Locale.ROOT);
        return "application/vnd.oci.image.layer.v1.tar" + suffix;
    }

    byte[] tar() {
        var bytes = new ByteArrayOutputStream();
        try (var archive = new TarArchiveOutputStream(bytes, UTF_8.name())) {
            archive.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Map.Entry<TarArchiveEntry, byte[]> entry : entries) {
                archive.putArchiveEntry(entry.getKey());
                archive.write(entry.getValue());
                archive.closeArchiveEntry();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] content) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private TestImageLayerBuilder add(String name, byte type, String target, byte[] content) {
        var entry = new TarArchiveEntry(name, type, /* preserveAbsolutePath= */ true);
        entry.setLinkName(target);
        entry.setSize(content.length);
        entry.setModTime(0);
        entries.add(Map.entry(entry, content));
        return this;
    }
}
