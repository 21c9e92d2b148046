package dev.jolm.registry.oci;

import static dev.jolm.registry.oci.Samples.csvName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.Hashes;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.BackgroundTask;
import dev.jolm.registry.MinimumTransferRate;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.TricklingServer;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.FaultInjectingRegistryProxy.Behaviour;
import dev.jolm.testkit.FaultInjectingRegistryProxy.Call;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transfers that are slow, break, or are cancelled. */
class SlowRegistryIT {
    static final Duration OFTEN = Duration.ofMillis(50);
    static final RegistryTimeouts IMPATIENT = new RegistryTimeouts(
            Duration.ofSeconds(10),
            new MinimumTransferRate(1024, Duration.ofSeconds(2)),
            Duration.ZERO,
            Duration.ofSeconds(1));
    static final TestImageLayerBuilder LAYER = Samples.bundleLayer("a.v1").file("filler", noise(256 << 10));
    static final byte[] BLOB = LAYER.bytes();
    static final String BLOB_HASH = Hashes.sha256(BLOB);

    static LocalRegistry registry;
    static String pushed;
    static String small;

    @TempDir
    Path cache;

    FaultInjectingRegistryProxy front;
    String image;
    ImageClient images;
    ImageClient impatient;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
        pushed = registry.push("team/big:1", TestImage.of(Map.of(), LAYER));
        small = registry.push("team/small:1", Samples.bundle("b.v1"));
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @BeforeEach
    void open() {
        front = FaultInjectingRegistryProxy.before(registry);
        image = front.nameOf(pushed);
        images = new ImageClient(RegistrySettings.of(cache), Samples.QUICK);
        impatient = new ImageClient(RegistrySettings.of(cache), IMPATIENT);
    }

    @AfterEach
    void close() {
        front.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/manifests/", "/blobs/"})
    void givesUpOnATrickleAndDisconnects(String part) {
        front.behave(call -> (call.path().contains(part) ? Behaviour.trickling(OFTEN) : Behaviour.HONEST).answer(call));

        assertThatThrownBy(() -> csvName(impatient, image))
                .hasMessage("cannot pull " + image + ": " + front.address() + " is too slow: it sent less than 1 KiB in"
                        + " 2 s; check the registry and the network, or use a mirror");
        await().until(() -> front.calls().stream().anyMatch(Call::isDisconnected) && front.openCalls() == 0);
    }

    @Test
    void givesUpOnATokenServiceThatTricklesItsHeaders() throws IOException {
        try (var tokens = TricklingServer.inHeaders()) {
            demandTokenFrom(tokens);

            assertThatThrownBy(() -> csvName(impatient, image))
                    .hasMessageContaining(
                            "no response from " + tokens.hostAndPort() + ": it did not answer within 2 s;");
            tokens.awaitDisconnect();
        }
    }

    @Test
    void aSteadyDownloadMayTakeLongerThanTheWindow() {
        forTheLayer(call -> call.trickle(BLOB.length / 60, OFTEN));

        assertThat(csvName(impatient, image)).isEqualTo("a.v1");
        assertThat(ranges()).containsExactly("");
    }

    @Test
    void anInterruptDuringHeadersDisconnects() throws IOException {
        try (var tokens = TricklingServer.inHeaders()) {
            demandTokenFrom(tokens);
            try (var pull = new BackgroundTask(() -> csvName(images, image))) {
                tokens.awaitRequest();

                assertThat(pull.interrupt()).isInstanceOf(CancellationException.class);
                tokens.awaitDisconnect();
            }
        }
    }

    @Test
    void anInterruptTriesNoOtherLoginOrMirrorAndTheNextPullResumes() {
        try (var second = FaultInjectingRegistryProxy.before(registry)) {
            List<RegistryMirror> mirrors = Stream.of(front, second)
                    .map(mirror -> RegistryMirror.parse("registry.invalid=" + mirror.address()))
                    .toList();
            var mirrored =
                    new ImageClient(new RegistrySettings(cache, 1 << 20, List.of(), List.of(), mirrors, Map.of()));
            String name = image.replace(front.address(), "registry.invalid");
            RegistryCredentials login = Samples.login(front.address(), "any");
            forTheLayer(call -> call.trickle(256, OFTEN));
            try (var pull = new BackgroundTask(() -> csvName(mirrored, name, login))) {
                awaitPartialLayer();

                assertThat(pull.interrupt()).isInstanceOf(CancellationException.class);
            }
            await().until(() -> front.calls().stream().anyMatch(Call::isDisconnected));
            assertThat(ranges()).containsExactly("");
            assertThat(second.calls()).isEmpty();

            front.behave(Behaviour.HONEST);
            assertThat(csvName(mirrored, name, login)).isEqualTo("a.v1");
            assertThat(ranges()).hasSize(2).last().asString().matches("bytes=[1-9][0-9]+-");
        }
    }

    @Test
    void anInterruptWhileReadingTheCacheIsNotBlamedOnTheImage() {
        var catalog = ImageReference.parse(
                front.nameOf(registry.push("team/catalog:1", TestImage.catalog(Samples.catalog("a")))));
        try (var spool = DiskSpool.in(cache)) {
            images.catalog(catalog, RegistryCredentials.NONE, "", spool);
            front.calls().clear();

            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> images.catalog(catalog, RegistryCredentials.NONE, "", spool))
                    .isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();

            assertThat(images.catalog(catalog, RegistryCredentials.NONE, "", spool)
                            .catalog()
                            .packages())
                    .containsOnlyKeys("a");
            assertThat(front.calls()).isEmpty();
        }
    }

    /** The slow pull stands in for a killed process too, because it has not cleaned up. */
    @Test
    void aSlowPullDelaysNoOtherAndLendsItWhatItHas() {
        forTheLayer(call -> call.trickle(call.header("Range").isEmpty() ? 256 : BLOB.length, OFTEN));
        try (var slow = new BackgroundTask(() -> csvName(images, image))) {
            awaitPartialLayer();

            assertThat(csvName(images, front.nameOf(small))).isEqualTo("b.v1");
            assertThat(csvName(images, image)).isEqualTo("a.v1");

            assertThat(ranges()).hasSize(2).last().asString().startsWith("bytes=");
            assertThat(slow.isRunning()).isTrue();
            assertThat(slow.interrupt()).isInstanceOf(CancellationException.class);
        }
    }

    @Test
    void resumesAsOftenAsTheDownloadAdvances() {
        forTheLayer(call -> (ranges().size() <= 6 ? (Behaviour) Call::truncate : Behaviour.HONEST).answer(call));

        assertThat(csvName(impatient, image)).isEqualTo("a.v1");
        assertThat(ranges()).hasSize(7).doesNotHaveDuplicates().startsWith("", "bytes=" + BLOB.length / 2 + "-");
        assertThat(entrySizes().filter(size -> size > BLOB.length / 4)).containsExactly((long) BLOB.length);
    }

    static Stream<Named<Behaviour>> badRanges() {
        return Stream.of(
                Named.of("ignored", call -> call.reply(200, Map.of(), BLOB)),
                Named.of("rejected", Behaviour.failing(416, "RANGE_INVALID", "no")),
                Named.of("a server error", Behaviour.failing(500, "UNKNOWN", "no")),
                Named.of("from the start", call -> call.reply(206, Map.of(), BLOB)),
                Named.of("too short", call -> call.forward(body -> Arrays.copyOf(body, 10))),
                Named.of("with the status 200", call -> call.reply(200, Map.of(), Arrays.copyOf(BLOB, 10))),
                Named.of("corrupt", Behaviour.corrupting("")));
    }

    @ParameterizedTest
    @MethodSource("badRanges")
    void downloadsTheWholeBlobIfTheRangeIs(Behaviour ranged) {
        forTheLayer(call -> {
            if (ranges().size() == 1) {
                call.truncate();
            } else {
                (call.header("Range").isEmpty() ? Behaviour.HONEST : ranged).answer(call);
            }
        });

        assertThat(csvName(images, image)).isEqualTo("a.v1");
        assertThat(ranges()).contains("bytes=" + BLOB.length / 2 + "-");
    }

    @Test
    void keepsAPartialBlobThroughAnOutageButNotForAnotherRepository() {
        breakAndFail(images);
        assertThatThrownBy(() -> csvName(images, image)).hasMessageContaining("503");
        front.behave(Behaviour.HONEST);
        front.calls().clear();

        assertThat(csvName(images, front.nameOf(registry.push("other/big:1", TestImage.of(Map.of(), LAYER)))))
                .isEqualTo("a.v1");
        assertThat(csvName(images, image)).isEqualTo("a.v1");
        assertThat(ranges()).containsExactly("", "bytes=" + BLOB.length / 2 + "-");
    }

    @Test
    void keepsNoPartOfABlobThatExceedsTheCache() {
        breakAndFail(new ImageClient(
                new RegistrySettings(cache, BLOB.length - 1, List.of(), List.of(), List.of(), Map.of()),
                Samples.QUICK));

        assertThat(entrySizes()).isNotEmpty().allMatch(size -> size < 4096);
    }

    @Test
    void givesUpOnARegistryThatIgnoresRangesAndAlwaysBreaks() {
        forTheLayer(call -> call.truncate(200, BLOB));

        assertThatThrownBy(() -> csvName(impatient, image)).hasMessageContaining("no response from " + front.address());
    }

    private void breakAndFail(ImageClient client) {
        forTheLayer(call -> (ranges().size() == 1 ? (Behaviour) Call::truncate : Behaviour.failing(503, "DOWN", "down"))
                .answer(call));
        assertThatThrownBy(() -> csvName(client, image))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("503");
    }

    private void forTheLayer(Behaviour behaviour) {
        front.behave(call -> (call.path().endsWith(BLOB_HASH) ? behaviour : Behaviour.HONEST).answer(call));
    }

    private void demandTokenFrom(TricklingServer tokens) {
        front.behave(call -> call.reply(
                401, Map.of("WWW-Authenticate", "Bearer realm=\"http://" + tokens.hostAndPort() + "/token\""), ""));
    }

    /** The {@code Range} header of each request for the layer. */
    private List<String> ranges() {
        return front.calls().stream()
                .filter(call -> call.path().endsWith(BLOB_HASH))
                .map(call -> call.header("Range"))
                .toList();
    }

    /** All other entries are smaller. */
    private void awaitPartialLayer() {
        await().until(() -> !ranges().isEmpty() && entrySizes().anyMatch(size -> size > 1024));
    }

    private Stream<Long> entrySizes() {
        return Stream.of(cache.resolve("images").toFile().listFiles()).map(File::length);
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
