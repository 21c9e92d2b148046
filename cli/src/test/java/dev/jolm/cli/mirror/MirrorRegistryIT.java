package dev.jolm.cli.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MirrorRegistryIT extends MirrorFixture {
    private static final String WRITES = "^(PUT|POST|PATCH|DELETE) ";

    @Test
    void copiesEveryImageOnceAndPrintsWhatToApply() throws IOException {
        published.release("db", "1.0.0");
        String rule = outside.address() + "=" + mirrored(outside.address());
        String base = PublishedCatalog.digest(published.base);

        CommandResult first = expect(0, JolmProcess.run(command("mirror", published.catalog(), "--to", mirror)));

        assertThat(requests(outside, "^GET .*" + base)).hasSize(1);
        assertThat(requests(inside, "^PUT .*" + base)).hasSize(1);
        assertThat(requests(inside, "^POST .*mount=" + base)).hasSize(1);
        assertThat(requests(inside, WRITES)).last().asString().endsWith("/catalog/manifests/v1");
        published.assertMirroredAt(mirror);
        PublishedCatalog.assertHolds(mirrored(published.catalog()), published.catalogImage());
        assertThat(first.out()).contains("#   --registry-mirror=" + rule + "\n", "#   --rewrite-image=" + rule + "\n");
        assertThat(Yaml.object(first.out()).at("/spec/image").asText()).isEqualTo(mirrored(published.catalog()));
        assertThat(first.err()).contains("Copied 6 images");

        inside.calls().clear();
        JsonNode second =
                mirror(0, published.catalog(), "--to", mirror, "-o", "json").json();

        assertThat(requests(inside, WRITES)).isEmpty();
        assertThat(second.path("images").findValuesAsText("status")).hasSize(6).containsOnly("present");
        assertThat(second.path("bytes").asLong()).isZero();
        assertThat(Json.texts(second.path("imageRewrites"))).containsExactly(rule);

        published.release("cache", "1.0.0");
        outside.calls().clear();
        assertThat(mirror(0, published.catalog(), "--to", mirror).err()).contains("Copied 3 images", "already had 6");
        assertThat(requests(outside, base)).isEmpty();
        published.assertMirroredAt(mirror);
    }

    @Test
    void aDryRunWritesNothingAndPredictsTheSize() {
        CommandResult text = mirror(0, published.catalog(), "--to", mirror, "--dry-run");
        JsonNode plan = mirror(0, published.catalog(), "--to", mirror, "--dry-run", "-o", "json")
                .json();
        mirror(0, published.catalog(), "--to-archive", archive, "--dry-run");

        assertThat(requests(inside, WRITES)).isEmpty();
        assertThat(archive).doesNotExist();
        published.images.keySet().forEach(image -> assertThat(text.out()).contains(image + " -> " + mirrored(image)));
        assertThat(mirror(0, published.catalog(), "--to", mirror, "-o", "json")
                        .json()
                        .path("bytes"))
                .isEqualTo(plan.path("bytes"));
    }

    @Test
    void namesEachFailedImageAndPublishesNoCatalog() {
        String gone = published.name("web-operand:1.0.0");
        String base = PublishedCatalog.digest(published.base);
        outside.behave(call -> (call.path().contains("/web-operand/")
                        ? FaultInjectingRegistryProxy.Behaviour.failing(404, "MANIFEST_UNKNOWN", "gone")
                        : FaultInjectingRegistryProxy.Behaviour.corrupting(base))
                .answer(call));

        CommandResult failed = mirror(1, published.catalog(), "--to", mirror);

        assertThat(failed.err())
                .contains("cannot mirror " + gone + ": the registry returned 404", "2 images failed")
                .containsPattern("cannot mirror .*/web@sha256:.* " + base + " does not match that digest");
        assertThat(failed.out()).isEmpty();
        assertCatalogUnpublished();
        assertThat(PublishedCatalog.exists(mirrored(published.bundle("web", "1.0.0"))))
                .isTrue();

        outside.behave(FaultInjectingRegistryProxy.Behaviour.HONEST);
        assertThat(mirror(0, published.catalog(), "--to", mirror, "--skip-image", published.name("web-operand"))
                        .err())
                .contains("left out because of --skip-image: " + gone);
        assertThat(PublishedCatalog.exists(mirrored(gone))).isFalse();
    }

    @Test
    void continuesBrokenDownloadsAndRestartsBrokenUploads() {
        String base = PublishedCatalog.digest(published.base);
        var downloads = new AtomicInteger();
        var uploads = new AtomicInteger();
        outside.behave(call -> {
            if (call.path().contains(base) && downloads.getAndIncrement() == 0) {
                call.truncate();
            } else {
                call.forward();
            }
        });
        inside.behave(call -> {
            int attempt = call.method().equals("PUT") && call.path().contains(base) ? uploads.incrementAndGet() : 0;
            if (attempt == 1 || attempt == 2) {
                call.reply(attempt == 1 ? 502 : 404, Map.of(), "the upload is unknown");
            } else {
                call.forward();
            }
        });

        mirror(0, published.catalog(), "--to", mirror);

        assertThat(outside.calls()).anyMatch(call -> call.header("Range").matches("bytes=[1-9][0-9]+-"));
        assertThat(uploads).hasValue(3);
        published.assertMirroredAt(mirror);
    }

    @Test
    void uploadsIfTheRegistryRefusesToMount() {
        published.release("db", "1.0.0");
        inside.behave(call -> {
            if (call.path().contains("mount=")) {
                call.reply(403, Map.of(), "");
            } else {
                call.forward();
            }
        });

        mirror(0, published.catalog(), "--to", mirror);

        published.assertMirroredAt(mirror);
    }

    @Test
    void asksForATokenThatAllowsTheMount() {
        published.release("db", "1.0.0");
        inside.behave(call -> {
            if (call.path().startsWith("/token")) {
                call.reply(
                        200,
                        Map.of(),
                        Json.object()
                                .put("token", URLDecoder.decode(call.path(), UTF_8))
                                .toString());
            } else if (call.header("Authorization").isEmpty()) {
                call.reply(
                        401, Map.of("WWW-Authenticate", "Bearer realm=\"http://" + inside.address() + "/token\""), "");
            } else {
                call.forward();
            }
        });

        mirror(0, published.catalog(), "--to", mirror);

        assertThat(inside.calls())
                .filteredOn(call -> call.path().contains("&from=")
                        && !call.header("Authorization").isEmpty())
                .isNotEmpty()
                .allSatisfy(call -> assertThat(call.header("Authorization"))
                        .contains(":pull,push&scope=repository:" + call.path().replaceFirst(".*&from=", "") + ":pull"));
    }

    @Test
    void refusesAnImageThatNestsTooDeeplyOrTakesTheCatalogsTag() {
        TestImage nested = TestImage.of(Map.of(), PublishedCatalog.randomLayer(10));
        for (int depth = 0; depth < 9; depth++) {
            nested = TestImage.index(Map.of("linux/amd64", nested));
        }
        String deep = published.tagged("deep:1", nested);

        assertThat(mirror(
                                1,
                                published.catalog(),
                                "--to",
                                mirror,
                                "--add-image",
                                deep,
                                "--add-image",
                                published.catalog())
                        .err())
                .contains("cannot mirror " + deep, "8 levels", "would take the catalog's tag");
        assertCatalogUnpublished();
    }

    @Test
    void dropsNoReleaseWithoutConfirmation() {
        published.release("web", "2.0.0").release("db", "1.0.0");
        mirror(0, published.catalog(), "--to", mirror, "-p", "web");
        JsonNode before = PublishedCatalog.manifest(mirrored(published.catalog()));
        assertThat(PublishedCatalog.exists(mirrored(published.bundle("db", "1.0.0"))))
                .isFalse();
        inside.calls().clear();

        CommandResult refused = mirror(2, published.catalog(), "--to", mirror, "-p", "web@2.x", "-p", "db");

        assertThat(refused.err()).contains("web.v1.0.0", "--yes");
        assertThat(requests(inside, WRITES)).isEmpty();
        assertThat(PublishedCatalog.manifest(mirrored(published.catalog()))).isEqualTo(before);

        assertThat(mirror(0, published.catalog(), "--to", mirror, "-p", "web@2.x", "-p", "db", "--yes")
                        .err())
                .contains("web.v1.0.0");
        assertThat(PublishedCatalog.manifest(mirrored(published.catalog()))).isNotEqualTo(before);
        assertThat(PublishedCatalog.exists(mirrored(published.bundle("web", "1.0.0"))))
                .isTrue();
    }

    @Test
    void doesNotReplaceACatalogThatWasPublishedDuringTheCopy() {
        String tag = mirrored(published.catalog());
        TestImage other = TestImage.catalog("{schema: other}");
        var once = new AtomicBoolean();
        inside.behave(call -> {
            if (call.method().equals("POST") && !once.getAndSet(true)) {
                insideRegistry.push(tag.substring(tag.indexOf('/') + 1), other);
            }
            call.forward();
        });

        assertThat(mirror(1, published.catalog(), "--to", mirror).err()).contains("was changed during the copy");

        PublishedCatalog.assertHolds(tag, other);
    }

    @Test
    void warnsOfUndeclaredImagesAndCopiesThemOnRequest() {
        String helper = published.tagged("helper:1", TestImage.of(Map.of(), PublishedCatalog.randomLayer(10)));
        published.release("web", "2.0.0", "--helper=" + helper);

        assertThat(mirror(0, published.catalog(), "--to", mirror).err())
                .contains("warning: " + helper + " is not copied: it is in an argument of web.v2.0.0");
        assertThat(PublishedCatalog.exists(mirrored(helper))).isFalse();

        assertThat(mirror(0, published.catalog(), "--to", mirror, "--with-undeclared")
                        .err())
                .doesNotContain("warning");
        published.assertMirroredAt(mirror);
    }

    @Test
    void keepsTheEarlierImageOfATagThatMoved() {
        TestImage earlier = published.images.get(published.name("web-operand:1.0.0"));
        mirror(0, published.catalog(), "--to", mirror);
        published.tagged("web-operand:1.0.0", TestImage.of(Map.of(), PublishedCatalog.randomLayer(10)));

        assertThat(mirror(0, published.catalog(), "--to", mirror).err()).contains(earlier.digest());

        published.assertMirroredAt(mirror);
        PublishedCatalog.assertHolds(
                mirrored(published.name("web-operand:" + earlier.digest().replace("sha256:", "digest-"))), earlier);
    }

    @Test
    void streamsALayerLargerThanItsHeapToARegistryWithTlsAndALogin() throws IOException {
        String large = outsideRegistry.push("large:1", TestImage.of(Map.of(), PublishedCatalog.randomLayer(72 << 20)));
        try (var guarded = LocalRegistry.start(LocalRegistry.Guard.TLS, LocalRegistry.Guard.LOGIN)) {
            Object[] command = command(
                    "mirror",
                    published.catalog(),
                    "--to",
                    guarded.address(),
                    "--registry-ca",
                    guarded.caFile(),
                    "--add-image",
                    large);
            Path logins = Files.writeString(folder.resolve("auth.json"), guarded.dockerConfig());

            assertThat(expect(1, CommandResult.run(command)).err()).contains(guarded.address(), "returned 401");
            CommandResult result = JolmProcess.runWith(
                    Map.of("REGISTRY_AUTH_FILE", logins.toString(), "JOLM_JAVA_OPTS", "-Xms32m -Xmx48m"), command);

            assertThat(expect(0, result).err()).contains("Copied 4 images (72.3 MiB)");
        }
    }

    @Test
    void rejectsWrongUsage() {
        mirror(2, published.catalog()).assertRefused("either --to");
        mirror(2, published.catalog(), "--to", "offline").assertRefused("--to-archive");
        mirror(2, published.catalog(), "--to", "https://" + mirror).assertRefused("no scheme");
        mirror(2, published.catalog(), "--to", mirror, "--since", archive).assertRefused("only for --to-archive");
        mirror(2, published.catalog(), "--to", mirror, "--parallel", 0).assertRefused("from 1 to 64");
        mirror(2, published.catalog(), "--to", mirror, "-n", "Big").assertRefused("--namespace");
        assertThat(inside.calls()).isEmpty();
    }
}
