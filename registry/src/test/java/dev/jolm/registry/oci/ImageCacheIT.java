package dev.jolm.registry.oci;

import static dev.jolm.registry.oci.Samples.csvName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.RegistryException;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TempDirectoryCleaner;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageCacheIT {
    static LocalRegistry registry;
    static List<String> bundles;

    @TempDir
    Path cache;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
        bundles = IntStream.range(0, 6)
                .mapToObj(n -> registry.push("bundle:" + n, Samples.bundle("v" + n)))
                .toList();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @Test
    void repeatsAPullByDigestWithoutTheNetworkAlsoInANewProcess() {
        try (var front = FaultInjectingRegistryProxy.before(registry);
                var spool = DiskSpool.temporary()) {
            var catalog = ImageReference.parse(
                    front.nameOf(registry.push("catalog:1", TestImage.catalog(Samples.catalog("a")))));
            images(1 << 20).catalog(catalog, RegistryCredentials.NONE, "", spool);
            csvName(images(1 << 20), front.nameOf(bundles.get(0)));
            front.calls().clear();

            assertThat(csvName(images(1 << 20), front.nameOf(bundles.get(0)))).isEqualTo("v0");
            assertThat(images(1 << 20)
                            .catalog(catalog, RegistryCredentials.NONE, "", spool)
                            .catalog()
                            .packages())
                    .containsOnlyKeys("a");
            assertThat(front.calls()).isEmpty();
        }
    }

    @Test
    void recoversFromDamageAndFromBeingWiped() throws IOException {
        ImageClient imageClient = images(1 << 20);
        csvName(imageClient, bundles.get(0));
        for (Path entry : entries()) {
            byte[] content = Files.readAllBytes(entry);
            content[content.length / 2] ^= 1;
            Files.write(entry, content);
        }
        assertThat(csvName(imageClient, bundles.get(0))).isEqualTo("v0");

        TempDirectoryCleaner.delete(cache);
        assertThat(csvName(imageClient, bundles.get(0))).isEqualTo("v0");
    }

    @Test
    void startsOverIfItIsWipedDuringAPull() {
        try (var front = FaultInjectingRegistryProxy.before(registry)) {
            var wiped = new AtomicBoolean();
            front.behave(call -> {
                if (call.path().contains("/blobs/") && !wiped.getAndSet(true)) {
                    TempDirectoryCleaner.delete(cache);
                }
                call.forward();
            });
            assertThat(csvName(images(1 << 20), front.nameOf(bundles.get(0)))).isEqualTo("v0");
            assertThat(wiped).isTrue();
        }
    }

    @Test
    void servesTwoUsersThatKeepEvictingEachOthersEntries() throws IOException {
        List<ImageClient> users = List.of(images(8192), images(8192));
        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<CompletableFuture<String>> pulls = IntStream.range(0, 36)
                .mapToObj(n ->
                        CompletableFuture.supplyAsync(() -> csvName(users.get(n % 2), bundles.get(n / 6)), threads))
                .toList();
        threads.shutdown();

        assertThat(pulls.stream().map(CompletableFuture::join).toList())
                .isEqualTo(IntStream.range(0, 36).mapToObj(n -> "v" + n / 6).toList());
        assertThat(entries()).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void worksWithNoRoomAtAll() {
        assertThat(csvName(images(0), bundles.get(1))).isEqualTo("v1");
        assertThat(cache.resolve("images")).doesNotExist();
    }

    @Test
    void saysWhenItsFolderCannotBeUsed() throws IOException {
        Path file = Files.writeString(cache.resolve("file"), "");
        assertThatThrownBy(() -> csvName(new ImageClient(RegistrySettings.of(file)), bundles.get(0)))
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("the cache in " + file, "--cache-dir");
    }

    private ImageClient images(long bytes) {
        return new ImageClient(new RegistrySettings(cache, bytes, List.of(), List.of(), List.of(), Map.of()));
    }

    private List<Path> entries() throws IOException {
        try (Stream<Path> files = Files.list(cache.resolve("images"))) {
            return files.toList();
        }
    }
}
