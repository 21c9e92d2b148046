package dev.jolm.registry.oci;

import static dev.jolm.registry.oci.Samples.csvName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jolm.api.Hashes;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.MinimumTransferRate;
import dev.jolm.registry.RegistryException;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.FaultInjectingRegistryProxy.Behaviour;
import dev.jolm.testkit.FaultInjectingRegistryProxy.Call;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plain registry cannot show: tokens, redirects, overload and lies. */
class UnrulyRegistryIT {
    static final TestImageLayerBuilder LAYER = Samples.bundleLayer("a.v1");
    static final String BASIC = RegistryLogin.basicAuthorization(LocalRegistry.USER, LocalRegistry.PASSWORD);

    static LocalRegistry registry;
    static String pushed;

    @TempDir
    Path cache;

    FaultInjectingRegistryProxy front;
    FaultInjectingRegistryProxy elsewhere;
    String image;
    ImageClient images;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
        pushed = registry.push("team/bundle:1", TestImage.of(Map.of(), LAYER));
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @BeforeEach
    void open() {
        front = FaultInjectingRegistryProxy.before(registry);
        elsewhere = FaultInjectingRegistryProxy.before(registry);
        image = front.nameOf(pushed);
        images = new ImageClient(RegistrySettings.of(cache), Samples.QUICK);
    }

    @AfterEach
    void close() {
        front.close();
        elsewhere.close();
    }

    @Test
    void tradesAPasswordForOneTokenAndRenewsItWhenItExpires() {
        var valid = new AtomicReference<>("first");
        demandToken(valid);
        elsewhere.behave(call -> call.reply(
                call.header("Authorization").equals(BASIC) ? 200 : 401, Map.of(), "{\"token\": \"" + valid + "\"}"));
        RegistryCredentials login = Samples.login(front.address(), LocalRegistry.PASSWORD);

        assertThat(csvName(images, image, login)).isEqualTo("a.v1");
        assertThat(elsewhere.calls())
                .extracting(Call::toString)
                .containsExactly(
                        "GET /token?scope=repository%3Aother%3Apull%2Cpush&scope=repository%3Ateam%2Fbundle%3Apull&service=a%2C+b");

        valid.set("second");
        assertThat(image).endsWith(images.digest(ImageReference.parse(image), login));
        assertThat(elsewhere.calls()).hasSize(2);
    }

    @Test
    void tradesAnIdentityToken() {
        demandToken(new AtomicReference<>("granted"));
        elsewhere.behave(call -> call.reply(
                call.body().startsWith("scope=repository%3Aother%3Apull%2Cpush+repository%3Ateam%2Fbundle%3Apull&")
                                && call.body().contains("grant_type=refresh_token")
                                && call.body().contains("refresh_token=a%2Bb")
                        ? 200
                        : 400,
                Map.of(),
                "{\"access_token\": \"granted\"}"));
        RegistryCredentials login = RegistryCredentials.fromDockerConfig(
                ("{\"auths\": {\"" + front.address() + "\": {\"identitytoken\": \"a+b\"}}}").getBytes(UTF_8), "config");
        assertThat(csvName(images, image, login)).isEqualTo("a.v1");
    }

    @Test
    void pullsAPublicImageDespiteAStalePassword() {
        demandToken(new AtomicReference<>("anyone"));
        elsewhere.behave(call ->
                call.reply(call.header("Authorization").isEmpty() ? 200 : 401, Map.of(), "{\"token\": \"anyone\"}"));
        assertThat(csvName(images, image, Samples.login(front.address(), "stale")))
                .isEqualTo("a.v1");
    }

    @Test
    void passesOnTheTokenServicesError() {
        demandToken(new AtomicReference<>("never"));
        elsewhere.behave(call -> call.reply(403, Map.of(), "{\"details\": \"account suspended\"}"));
        assertThatThrownBy(() -> csvName(images, image))
                .hasMessageContaining("token service returned 403 (account suspended)");
    }

    @Test
    void keepsCredentialsFromWhereItIsRedirected() {
        front.behave(call -> {
            if (!call.header("Authorization").equals(BASIC)) {
                call.reply(401, Map.of("WWW-Authenticate", "Basic realm=\"test\""), "");
            } else {
                call.reply(307, Map.of("Location", "http://" + elsewhere.address() + call.path()), "");
            }
        });
        RegistryCredentials login = Samples.login(front.address(), LocalRegistry.PASSWORD);
        assertThat(csvName(images, image, login)).isEqualTo("a.v1");

        elsewhere.behave(call -> call.reply(
                401, Map.of("WWW-Authenticate", "Bearer realm=\"http://" + elsewhere.address() + "/token\""), ""));
        assertThatThrownBy(() -> images.digest(ImageReference.parse(image), login))
                .hasMessageContaining("401");
        assertThat(elsewhere.calls())
                .extracting(call -> call.header("Authorization"))
                .containsOnly("");
    }

    @Test
    void answersTheChallengeOfAHostThatItIsRedirectedToWithoutItsCredentials() {
        front.behave(call -> {
            if (call.header("Authorization").equals(BASIC)) {
                call.reply(307, Map.of("Location", "http://" + elsewhere.address() + call.path()), "");
            } else {
                call.reply(401, Map.of("WWW-Authenticate", "Basic realm=\"test\""), "");
            }
        });
        String challenge =
                "Bearer realm=\"http://" + elsewhere.address() + "/token\",scope=\"repository:real/bundle:pull\"";
        var granted = new AtomicReference<>("anyone");
        elsewhere.behave(call -> {
            if (call.path().equals("/token?scope=repository%3Areal%2Fbundle%3Apull")) {
                call.reply(200, Map.of(), "{\"token\": \"anyone\"}");
            } else if (call.header("Authorization").equals("Bearer " + granted)) {
                call.forward();
            } else {
                call.reply(401, Map.of("WWW-Authenticate", challenge), "");
            }
        });
        RegistryCredentials login = Samples.login(front.address(), LocalRegistry.PASSWORD);

        assertThat(csvName(images, image, login)).isEqualTo("a.v1");
        assertThat(elsewhere.calls())
                .filteredOn(call -> call.path().startsWith("/token"))
                .hasSize(1);

        granted.set("members");
        assertThatThrownBy(() -> images.digest(ImageReference.parse(image), login))
                .hasMessageContainingAll("redirects to 127.0.0.1, which returned 401", "never follow a redirect");
        assertThat(elsewhere.calls())
                .extracting(call -> call.header("Authorization"))
                .containsOnly("", "Bearer anyone");
        assertThat(front.calls())
                .extracting(call -> call.header("Authorization"))
                .containsOnly("", BASIC);
    }

    @Test
    void refusesEndlessAndOddRedirects() {
        front.behave(call -> call.reply(302, Map.of("Location", "/again"), ""));
        assertThatThrownBy(() -> csvName(images, image)).hasMessageContaining("redirects more than 10 times");
        front.behave(call -> call.reply(302, Map.of("Location", cache.toUri().toString()), ""));
        assertThatThrownBy(() -> csvName(images, image)).hasMessageContaining("not an HTTP URL");
    }

    /** The number is a host name that stands for 127.0.0.1. */
    @ParameterizedTest
    @ValueSource(strings = {"http://127.0.0.1", "https://2130706433"})
    void refusesToBeSentToThisMachineByARemoteRegistry(String host) {
        String target = host + elsewhere.address().replaceFirst(".*:", ":");
        front.behave(call -> call.reply(302, Map.of("Location", target + call.path()), ""));
        Map<String, String> proxies =
                Map.of("HTTP_PROXY", front.address(), "HTTPS_PROXY", registry.address(), "NO_PROXY", "2130706433");
        var remote = new ImageClient(
                new RegistrySettings(cache, 0, List.of(LocalRegistry.PROXIED_NAME), List.of(), List.of(), proxies),
                Samples.QUICK);
        assertThatThrownBy(() -> csvName(remote, LocalRegistry.PROXIED_NAME + "/team/bundle:1"))
                .hasMessageContaining("which is this machine");
        assertThat(elsewhere.calls()).isEmpty();
    }

    @Test
    void aTenantGetsNothingFromThisMachineButThroughAMirror() {
        String cached = ImageReference.parse(image)
                .pinned(images.bundle(ImageReference.parse(image), RegistryCredentials.NONE)
                        .digest())
                .toString();
        String disguised = image.replaceFirst("^[^:]+", "2130706433");
        int calls = front.calls().size();
        ImageClient tenants = images.within(EgressPolicy.NOT_THIS_MACHINE);

        for (String name : List.of(image, cached, disguised)) {
            assertThatThrownBy(() -> csvName(tenants, name)).hasMessageContaining("the manager's own loopback");
        }
        assertThat(front.calls()).hasSize(calls);

        var mirrors = List.of(RegistryMirror.parse("registry.invalid=" + front.address()));
        var mirrored = new ImageClient(new RegistrySettings(cache, 0, List.of(), List.of(), mirrors, Map.of()));
        assertThat(csvName(
                        mirrored.within(EgressPolicy.NOT_THIS_MACHINE),
                        image.replace(front.address(), "registry.invalid")))
                .isEqualTo("a.v1");
    }

    @ParameterizedTest
    @CsvSource({"401, REFUSED", "403, REFUSED", "404, MISSING", "429, OTHER", "503, OTHER"})
    void tellsWhetherOthersMightFareBetter(int status, PullFailureKind expected) {
        front.behave(Behaviour.failing(status, "NO", "no"));
        assertThatThrownBy(() -> csvName(images, image))
                .isInstanceOfSatisfying(
                        RegistryException.class,
                        e -> assertThat(PullFailureKind.of(e)).isEqualTo(expected));
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 500, 503})
    void retriesWhatMayPass(int status) {
        var count = new AtomicInteger();
        front.behave(call -> (count.incrementAndGet() % 3 == 0
                        ? Behaviour.HONEST
                        : Behaviour.failing(status, "BUSY", "later"))
                .answer(call));
        assertThat(csvName(images, image)).isEqualTo("a.v1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3600", "Fri, 1 Jan 2100 00:00:00 GMT"})
    void doesNotComeBackBeforeItIsWelcome(String retryAfter) {
        front.behave(call -> call.reply(429, Map.of("Retry-After", retryAfter), "pull limit reached"));
        assertThatThrownBy(() -> csvName(images, image))
                .hasMessageContainingAll("429 (pull limit reached)", "use a mirror");
        assertThat(front.calls()).extracting(Call::toString).doesNotHaveDuplicates();
    }

    @Test
    void keepsItsMessageWhenOnlyIdsAndTimesChange() {
        front.behave(call -> Behaviour.failing(
                        500, "UNKNOWN", "disk \u001b[31mfull at " + Instant.now() + ", request id " + UUID.randomUUID())
                .answer(call));
        String first = catchThrowable(() -> csvName(images, image)).getMessage();
        assertThat(first)
                .contains("500 (UNKNOWN: disk \\u001b[31mfull at ..., request...)")
                .isEqualTo(catchThrowable(() -> csvName(images, image)).getMessage());
    }

    @Test
    void catchesEachLieAboutADigestAndCachesNoneOfIt() {
        for (String part : Stream.concat(
                        Stream.of("/manifests/"),
                        TestImage.of(Map.of(), LAYER).blobs().keySet().stream()
                                .sorted(comparing(digest -> digest.endsWith(Hashes.sha256(LAYER.bytes())))))
                .toList()) {
            front.behave(Behaviour.corrupting(part));
            assertThatThrownBy(() -> csvName(images, image))
                    .as(part)
                    .isInstanceOf(RegistryException.class)
                    .hasMessageContaining("does not match that digest");
        }
        front.behave(Behaviour.HONEST);
        assertThat(csvName(images, image)).isEqualTo("a.v1");
    }

    @Test
    void handsNoCachedImageToARegistryThatOnlyClaimsItsDigest() {
        csvName(images, pushed);
        front.behave(call -> call.reply(
                200,
                Map.of("Docker-Content-Digest", ImageReference.parse(pushed).digest()),
                "{}"));
        assertThatThrownBy(() -> csvName(images, image)).hasMessageContaining("does not match that digest");
    }

    @Test
    void stopsReadingABlobThatIsLongerThanItsManifestSays() {
        front.behave(call -> call.forward(body -> call.path().contains("/blobs/") ? new byte[1 << 20] : body));
        assertThatThrownBy(() -> csvName(images, image)).hasMessageContaining("the registry sent more than");
    }

    @Test
    void givesUpOnABodyThatStalls() {
        front.behave(
                call -> (call.path().contains("/blobs/") ? (Behaviour) Call::stall : Behaviour.HONEST).answer(call));
        var impatient = new ImageClient(
                RegistrySettings.of(cache),
                new RegistryTimeouts(
                        Duration.ofSeconds(10),
                        new MinimumTransferRate(1024, Duration.ofSeconds(2)),
                        Duration.ZERO,
                        Duration.ZERO));
        assertThatThrownBy(() -> csvName(impatient, image)).hasMessageContaining("it sent less than 1 KiB in 2 s");
    }

    @Test
    void pollsWithOneHeadAndHashesTheManifestIfThatTellsNoDigest() {
        var tag = ImageReference.parse(front.address() + "/team/bundle:1");
        images.digest(tag, RegistryCredentials.NONE);
        front.calls().clear();
        images.digest(tag, RegistryCredentials.NONE);
        assertThat(front.calls()).extracting(Call::toString).containsExactly("HEAD /v2/team/bundle/manifests/1");

        front.behave(call -> (call.method().equals("HEAD")
                        ? (Behaviour) head -> head.reply(200, Map.of(), "")
                        : Behaviour.HONEST)
                .answer(call));
        assertThat(pushed).endsWith(images.digest(tag, RegistryCredentials.NONE));
    }

    private void demandToken(AtomicReference<String> valid) {
        String challenge = "Bearer realm=\"http://" + elsewhere.address()
                + "/token\",service=\"a, b\",scope=\"repository:other:pull,push\"";
        front.behave(call -> {
            if (call.header("Authorization").equals("Bearer " + valid)) {
                call.forward();
            } else {
                call.reply(401, Map.of("WWW-Authenticate", challenge), "");
            }
        });
    }
}
