package dev.jolm.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.signature.SignatureFormat;
import dev.jolm.registry.signature.SigningKey;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pulls from a real registry under a signature policy. A proxy plays the referrers API, which that registry lacks. */
class SignedPullIT {
    static final SigningKey KEY = SigningKey.generate();
    static final SigningKey OTHER_KEY = SigningKey.generate();
    static final RegistryCredentials NONE = RegistryCredentials.NONE;
    static LocalRegistry registry;

    @TempDir
    Path cache;

    final String repository = "team/a" + UUID.randomUUID();
    FaultInjectingRegistryProxy proxy;
    ImageReference tag;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @BeforeEach
    void create() {
        proxy = FaultInjectingRegistryProxy.before(registry);
        tag = ImageReference.parse(proxy.address() + "/" + repository + ":1");
    }

    @AfterEach
    void close() {
        proxy.close();
    }

    @Test
    void readsNothingOfAnUnsignedImageUntilItIsSigned() {
        ImageReference image = push(Samples.bundle("a"));
        ImageClient client = trusting(KEY);

        assertRejected(
                () -> client.bundle(tag, NONE),
                image.digest(),
                "has no signature",
                KEY.publicKey().toString());
        assertRejected(() -> client.unpack(tag, NONE, cache.resolve("out")));
        assertRejected(() -> client.needsServer(tag, NONE, ""));
        try (DiskSpool spool = DiskSpool.temporary()) {
            assertRejected(() -> client.catalog(tag, NONE, "", spool));
        }
        assertThat(proxy.calls()).noneMatch(call -> call.path().contains("/blobs/"));

        sign(image, OTHER_KEY);
        assertRejected(() -> client.bundle(tag, NONE), "from other keys");
        sign(image, KEY);
        assertThat(client.bundle(tag, NONE).signature().orElseThrow().image()).isEqualTo(image);
    }

    @Test
    void withoutAPolicyNoSignatureIsRequested() {
        sign(push(Samples.bundle("a")), KEY);
        proxy.calls().clear();

        assertThat(unguarded().bundle(tag, NONE).signature()).isEmpty();

        assertThat(proxy.calls()).noneMatch(call -> call.path().matches(".*(/referrers/|/sha256-).*"));
    }

    @Test
    void cachedContentNeedsAKeyOfThePresentPolicy() {
        ImageReference image = push(Samples.bundle("a"));
        PulledBundle unverified = unguarded().bundle(image, NONE);
        unguarded().keep("a node", image, unverified);
        assertThat(trusting(KEY).cachedBundle(image, NONE)).isEmpty();
        assertThat(trusting(KEY).kept("a node", image)).isEmpty();
        assertRejected(() -> trusting(KEY).bundle(image, NONE));

        sign(image, KEY);
        trusting(KEY).bundle(image, NONE);
        proxy.calls().clear();
        assertThat(trusting(KEY).cachedBundle(image, NONE).orElseThrow().signature())
                .isPresent();
        assertThat(trusting(KEY).bundle(image, NONE).signature()).isPresent();
        assertThat(proxy.calls()).isEmpty();

        assertThat(trusting(OTHER_KEY).cachedBundle(image, NONE)).isEmpty();
        assertRejected(() -> trusting(OTHER_KEY).bundle(image, NONE));
    }

    @Test
    void aSignatureCopiedFromAnotherImageIsRejected() {
        ImageReference signed = sign(push(Samples.bundle("a")), KEY);
        ImageReference tampered = push(Samples.bundle("b"));
        RepositoryClient direct = direct();

        for (String suffix : List.of("", ".sig")) {
            ManifestDocument copy = direct.findManifest(tagOf(signed) + suffix).orElseThrow();
            direct.putManifest(tagOf(tampered) + suffix, copy.descriptor().mediaType(), copy.content());
            assertRejected(() -> trusting(KEY).bundle(tag, NONE), "made for other content");
        }
    }

    @Test
    void aTagThatMovesAfterTheCheckDoesNotChangeTheContent() {
        sign(push(Samples.bundle("signed")), KEY);
        proxy.behave(call -> {
            if (call.path().endsWith(".sig")) {
                push(Samples.bundle("tampered"));
            }
            call.forward();
        });

        assertThat(Samples.csvName(trusting(KEY), tag.toString())).isEqualTo("signed");
        assertRejected(() -> trusting(KEY).bundle(tag, NONE));
    }

    @Test
    void anIndexMustItselfBeSigned() {
        TestImage platform = Samples.bundle("a");
        ImageReference index = push(TestImage.index(Map.of("linux/amd64", platform, "linux/arm64", platform)));

        sign(tag.pinned(platform.digest()), KEY);
        assertRejected(() -> trusting(KEY).bundle(tag, NONE));

        sign(index, KEY);
        assertThat(trusting(KEY).bundle(tag, NONE).signature().orElseThrow().image())
                .isEqualTo(index);
    }

    @Test
    void findsABundleThatOnlyTheReferrersApiListsDespiteADamagedSigTag() {
        ImageReference image = sign(push(Samples.bundle("a")), KEY);
        byte[] index = direct().findManifest(tagOf(image)).orElseThrow().content();
        proxy.behave(call -> {
            if (call.path().contains("/referrers/")) {
                call.reply(200, Map.of(), index);
            } else if (call.path().endsWith(".sig")) {
                call.reply(
                        200,
                        Map.of(),
                        "{\"layers\": [{\"mediaType\": \"" + SignatureFormat.LEGACY.mediaType() + "\"}]}");
            } else if (call.path().contains("/sha256-")) {
                call.reply(404, Map.of(), "");
            } else {
                call.forward();
            }
        });

        assertThat(trusting(KEY).verify(tag, NONE).orElseThrow().format()).isEqualTo(SignatureFormat.BUNDLE);
    }

    @Test
    void aSignatureThatCannotBeReadIsARejection() {
        sign(push(Samples.bundle("a")), KEY);
        proxy.behave(call -> {
            if (call.path().contains("/sha256-")) {
                call.reply(500, Map.of(), "");
            } else {
                call.forward();
            }
        });

        assertRejected(() -> trusting(KEY).bundle(tag, NONE), "its signature cannot be read", "500");
    }

    @Test
    void aMirrorMustHaveTheSignatureThatTheOriginalNameRequires() {
        ImageReference image = push(Samples.bundle("a"));
        var client = new ImageClient(new RegistrySettings(
                cache,
                1 << 20,
                List.of(),
                List.of(),
                List.of(RegistryMirror.parse("original.invalid=" + proxy.address())),
                Map.of(),
                new SignaturePolicy(
                        List.of(
                                new SignaturePolicy.Rule("original.invalid", List.of(KEY.publicKey())),
                                new SignaturePolicy.Rule(proxy.address(), List.of())),
                        Set.of(),
                        true)));
        var original = ImageReference.parse("original.invalid/" + repository + ":1");

        assertRejected(() -> client.bundle(original, NONE), "at the mirror", "has no signature");
        sign(image, KEY);
        assertThat(client.bundle(original, NONE).signature()).isPresent();
    }

    @Test
    void anUnlistedImageCausesNoRequest() {
        var policy = new SignaturePolicy(
                List.of(new SignaturePolicy.Rule(proxy.address() + "/other", List.of())), Set.of(), false);
        var client = new ImageClient(RegistrySettings.of(cache).withSignatures(policy));

        assertRejected(() -> client.bundle(tag, NONE), "has no entry for " + tag.name());
        assertThat(proxy.calls()).isEmpty();
    }

    @Test
    void aPushMovesTheTagOnlyAfterSigningAndSignsOnce(@TempDir Path catalog) throws IOException {
        Files.writeString(catalog.resolve("catalog.yaml"), Samples.catalog("a"));
        ImageBuildInput content = ImageBuildInput.ofCatalog(catalog);
        proxy.behave(call -> {
            if (call.method().equals("PUT") && call.path().endsWith(".sig")) {
                call.reply(403, Map.of(), "");
            } else {
                call.forward();
            }
        });
        assertThatThrownBy(() -> unguarded().push(tag, NONE, content, Optional.of(KEY)))
                .hasMessageContaining("403");
        assertThat(direct().findManifest("1")).isEmpty();

        proxy.behave(FaultInjectingRegistryProxy.Behaviour.HONEST);
        ImageReference pushed = unguarded().push(tag, NONE, content, Optional.of(KEY));
        assertThat(trusting(KEY).verifyInRegistry(tag, NONE).orElseThrow().image())
                .isEqualTo(pushed);

        proxy.calls().clear();
        sign(tag, KEY);
        assertThat(proxy.calls()).noneMatch(call -> call.method().equals("PUT"));
    }

    private static void assertRejected(ThrowingCallable pull, String... message) {
        assertThatThrownBy(pull).matches(SignatureRejectedException::isCauseOf).hasMessageContaining("signature");
        Stream.of(message).forEach(part -> assertThatThrownBy(pull).hasMessageContaining(part));
    }

    private static String tagOf(ImageReference image) {
        return image.digest().replace(':', '-');
    }

    private ImageReference push(TestImage image) {
        registry.push(repository + ":1", image);
        return tag.pinned(image.digest());
    }

    private ImageReference sign(ImageReference image, SigningKey key) {
        return unguarded().sign(image, NONE, key);
    }

    private RepositoryClient direct() {
        return new RepositoryLoginFinder(RegistrySettings.of(cache), Samples.QUICK, EgressPolicy.ANYWHERE)
                .toPush(tag, NONE)
                .get(0);
    }

    private ImageClient unguarded() {
        return new ImageClient(RegistrySettings.of(cache), Samples.QUICK);
    }

    private ImageClient trusting(SigningKey key) {
        return new ImageClient(
                RegistrySettings.of(cache).withSignatures(SignaturePolicy.requiring(List.of(key.publicKey()))),
                Samples.QUICK);
    }
}
