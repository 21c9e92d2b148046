package dev.jolm.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
    @TempDir
    Path folder;

    @Test
    void evictsWhatWasUsedLeastRecently() throws IOException {
        var cache = new DiskCache(folder, 3 * 4096);
        for (String key : List.of("a", "b", "c")) {
            cache.write(key, new byte[1]);
            Files.setLastModifiedTime(
                    folder.resolve("images").resolve(Hashes.sha256(key)), FileTime.fromMillis(key.charAt(0) * 1000L));
        }
        assertThat(cache.read("a")).isPresent();
        cache.write("d", new byte[1]);
        assertThat(Stream.of("a", "b", "c", "d").filter(key -> cache.read(key).isPresent()))
                .containsExactly("a", "d");
    }

    @Test
    void aLongDownloadIsNotSweptWhileItsFileGrows() throws IOException {
        var cache = new DiskCache(folder, 4096);
        Path growing = Files.write(cache.tempDirectory().resolve("layer"), new byte[1]);
        Path stopped = Files.write(cache.tempDirectory().resolve("layer"), new byte[1]);
        for (Path old : List.of(growing.getParent(), stopped, stopped.getParent())) {
            Files.setLastModifiedTime(old, FileTime.fromMillis(0));
        }

        cache.write("a", new byte[1]);

        assertThat(Stream.of(growing, stopped).filter(Files::exists)).containsExactly(growing);
    }

    @Test
    void sweepsUpAfterKilledProcessesAndLeavesOtherFilesAlone() throws IOException {
        var cache = new DiskCache(folder, 4096);
        Path abandoned = Files.setLastModifiedTime(cache.tempDirectory(), FileTime.fromMillis(0));
        Path inUse = cache.tempDirectory();
        Path foreign =
                Files.write(Files.createDirectories(folder.resolve("images")).resolve("holiday.png"), new byte[10_000]);
        cache.write("a", new byte[1]);
        assertThat(Stream.of(abandoned, inUse, foreign).filter(Files::exists)).containsExactly(inUse, foreign);
    }
}
