package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageExtractorTest {
    @TempDir
    Path folder;

    ImageSizeLimits limits = ImageSizeLimits.BUNDLE;

    @Test
    void takesOnlyTheWantedFolderWithHigherLayersWinning() throws IOException {
        assertThat(extract(
                        new TestImageLayerBuilder()
                                .file("./data/a", "old")
                                .file("/data/sub/b", "b")
                                .file("bin/tool", "no"),
                        new TestImageLayerBuilder().folder("data").file("data/a", "new")))
                .isEqualTo(Map.of("a", "new", "sub/b", "b"));
    }

    @Test
    void letsWhiteoutsHideLowerLayersOnly() throws IOException {
        var lower = new TestImageLayerBuilder()
                .file("data/gone", "x")
                .file("data/dir/gone", "x")
                .file("data/opaque/gone", "x")
                .file("data/opaque/sub/gone", "x")
                .file("data/kept", "kept");
        var upper = new TestImageLayerBuilder()
                .file("data/.wh.gone", "")
                .file("data/.wh.dir", "")
                .file("data/opaque/sub/early", "early")
                .file("data/opaque/.wh..wh..opq", "")
                .file("data/opaque/late", "late")
                .file("data/own", "own")
                .file("data/.wh.own", "");
        assertThat(extract(lower, upper)).containsOnlyKeys("kept", "opaque/sub/early", "opaque/late", "own");
    }

    @Test
    void letsFilesAndFoldersReplaceEachOther() throws IOException {
        assertThat(extract(
                        new TestImageLayerBuilder().file("data/a/b", "x").file("data/c", "x"),
                        new TestImageLayerBuilder().file("data/a", "file").file("data/c/d", "nested")))
                .isEqualTo(Map.of("a", "file", "c/d", "nested"));
    }

    @Test
    void followsLinksWithinTheImage() throws IOException {
        var lower = new TestImageLayerBuilder()
                .file("store/one", "1")
                .folder("real")
                .symbolicLink("data", "/real")
                .hardLink("real/hard", "store/one");
        var upper = new TestImageLayerBuilder()
                .file("store/one", "2")
                .file("data/through", "3")
                .symbolicLink("data/up", "../../../store/one")
                .symbolicLink("data/dir", "/store");
        assertThat(extract(lower, upper)).isEqualTo(Map.of("hard", "1", "up", "2", "dir/one", "2", "through", "3"));
    }

    @Test
    void neverReadsOrWritesThisMachinesFilesThroughALink(@TempDir Path outside) throws IOException {
        String secret = Files.writeString(outside.resolve("secret"), "mine").toString();
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder().symbolicLink("data/a", secret)))
                .hasMessageContaining("is a link to something that is not in the image");
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder().hardLink("data/a", secret)))
                .hasMessageContaining("is a link to something that is not in the image");

        assertThat(extract(new TestImageLayerBuilder()
                        .symbolicLink("data/out", outside.toString())
                        .file("data/out/secret", "theirs")))
                .isEqualTo(Map.of("out/secret", "theirs"));
        assertThat(Path.of(secret)).hasContent("mine");
    }

    @Test
    void refusesDotDotAnywhere() {
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder().file("../a", "")))
                .hasMessageContaining("points outside the image");
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder().hardLink("data/a", "../a")))
                .hasMessageContaining("points outside the image");
    }

    @Test
    void refusesLoopsOfLinks() {
        assertThatThrownBy(() -> extract(
                        new TestImageLayerBuilder().symbolicLink("data/a", "b").symbolicLink("data/b", "a")))
                .hasMessageContaining("symlink loop");
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder().symbolicLink("data/self", ".")))
                .hasMessageContaining("symlink loop");
    }

    @Test
    void boundsSizesAndCounts() {
        limits = new ImageSizeLimits(Long.MAX_VALUE, 10_000, 1000, 5);
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder().file("unwanted", new byte[10_000])))
                .hasMessageContaining("its layers unpack to more than");
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder()
                        .file("data/a", new byte[600])
                        .hardLink("data/b", "data/a")))
                .hasMessageContaining("its directory data contains more than");
        assertThatThrownBy(() -> extract(new TestImageLayerBuilder().file("a/b/c/d/e/f", "")))
                .hasMessageContaining("limit of 5 files");
    }

    @Test
    void refusesAHeaderThatWouldFillTheMemory() throws IOException {
        var layer = new ByteArrayOutputStream();
        try (var archive = new TarArchiveOutputStream(layer)) {
            var entry = new TarArchiveEntry("data/a");
            entry.addPaxHeader("comment", "a".repeat(2 << 20));
            archive.putArchiveEntry(entry);
            archive.closeArchiveEntry();
        }
        assertThatThrownBy(() -> extract(List.of(layer.toByteArray()))).hasMessageContaining("oversized headers");
    }

    @Test
    void stopsWhenInterrupted() {
        var layer = new TestImageLayerBuilder().file("data/a", "a");
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> extract(layer)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    private Map<String, String> extract(TestImageLayerBuilder... layers) throws IOException {
        return extract(Stream.of(layers).map(TestImageLayerBuilder::bytes).toList());
    }

    private Map<String, String> extract(List<byte[]> layers) throws IOException {
        return extract(layers, folder, limits);
    }

    static Map<String, String> extract(List<byte[]> layers, Path folder, ImageSizeLimits limits) throws IOException {
        List<ImageExtractor.Blob> blobs = layers.stream()
                .map(bytes -> new ImageExtractor.Blob(Digests.of(bytes), new SeekableInMemoryByteChannel(bytes)))
                .toList();
        Path target = Files.createTempDirectory(folder, "out");
        new ImageExtractor(blobs, List.of("data"), Files.createTempDirectory(folder, "staging"), limits)
                .export("data", target);
        Map<String, String> found = new HashMap<>();
        try (Stream<Path> files = Files.walk(target)) {
            for (Path file : files.filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()) {
                assertThat(Files.isSymbolicLink(file)).isFalse();
                found.put(target.relativize(file).toString(), new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return found;
    }
}
