package dev.jolm.cli.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.cli.CommandResult;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.testkit.Cosign;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.TestImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The real registry has no referrers API, so a proxy plays that part. */
class MirrorSignaturesIT extends MirrorFixture {
    private final Map<FaultInjectingRegistryProxy, FaultInjectingRegistryProxy.Behaviour> referrersApi =
            new HashMap<>();

    @ParameterizedTest
    @EnumSource(Cosign.class)
    void cosignVerifiesItsSignaturesAfterAnArchive(Cosign cosign) throws Exception {
        String operator = operator();
        String platform = published.name(
                "web@" + published.images.get(operator).children().get(1).digest());
        cosign.generateKeyPair(folder);
        // cosign needs a header that the proxy does not pass on.
        cosign.sign(folder, platform.replace(outside.address(), outsideRegistry.address()));
        cosign.attest(
                folder,
                operator.replace(outside.address(), outsideRegistry.address()),
                Files.writeString(folder.resolve("scan.json"), "{}"));

        mirror(0, published.catalog(), "--to-archive", archive);
        outside.close();
        JsonNode report = mirror(0, archive, "--to", mirror, "-o", "json").json();

        assertThat(cosign.verify(folder, mirrored(platform).replace(inside.address(), insideRegistry.address())))
                .contains(ImageReference.parse(platform).digest());
        assertThat(PublishedCatalog.exists(mirrored(tag(operator, cosign == Cosign.V2 ? ".att" : ""))))
                .isTrue();
        assertThat(report.path("images").findValuesAsText("attachments")).contains("2");
    }

    @Test
    void aWholeCatalogIsVerifiedUnderItsOwnNameWithTheFirstRegistryGone() throws Exception {
        Path publisher = key("publisher");
        String bundle = published.bundle("web", "1.0.0");
        Path policy = policy(Map.of(outside.address(), publisher));
        sign(publisher, published.catalog());

        assertThat(mirror(1, published.catalog(), "--to-archive", archive, "--signature-policy", policy)
                        .err())
                .contains("cannot mirror " + bundle, "has no signature");
        assertThat(blobFile(archive, ImageReference.parse(bundle).digest())).doesNotExist();

        sign(publisher, bundle);
        mirror(0, published.catalog(), "--to-archive", archive, "--signature-policy", policy);
        outside.close();
        assertThat(mirror(
                                1,
                                archive,
                                "--to",
                                mirror,
                                "--signature-policy",
                                policy(Map.of(outside.address(), key("other"))))
                        .err())
                .contains("from other keys");
        assertThat(requests(inside, "^(PUT|POST) ")).isEmpty();
        JsonNode report = mirror(0, archive, "--to", mirror, "--signature-policy", policy, "-o", "json")
                .json();

        assertThat(report.at("/catalog/digest").asText())
                .isEqualTo(published.catalogImage().digest());
        assertThat(report.at("/catalog/verified").asText()).isNotEmpty();
        assertThat(report.at("/catalogSource/spec/image").asText()).isEqualTo(published.catalog());
        assertClusterAccepts(report, policy);
    }

    @Test
    void aCutCatalogIsSignedByWhoeverMirrorsIt() throws Exception {
        Path publisher = key("publisher");
        Path own = key("own");
        published.release("db", "1.0.0");
        sign(publisher, published.catalog());
        sign(publisher, published.bundle("web", "1.0.0"));
        Path policy = policy(Map.of(outside.address(), publisher, mirror, own));

        for (String destination : List.of("--to=" + mirror, "--to-archive=" + archive)) {
            assertThat(mirror(2, published.catalog(), "-p", "web", destination, "--signature-policy", policy)
                            .err())
                    .contains("is a new image", "--sign-key");
        }
        assertThat(mirror(0, published.catalog(), "-p", "web", "--to-archive", archive)
                        .err())
                .contains("is a new image", "--sign-key");
        assertThat(mirror(1, archive, "--to", mirror, "--signature-policy", policy)
                        .err())
                .contains("has no signature", "write the archive again");
        assertCatalogUnpublished();

        mirror(0, published.catalog(), "-p", "web", "--to-archive", archive, "--sign-key", own.resolve("key"));
        outside.close();
        JsonNode report = mirror(0, archive, "--to", mirror, "--signature-policy", policy, "-o", "json")
                .json();

        assertThat(report.at("/catalogSource/spec/image").asText()).isEqualTo(mirrored(published.catalog()));
        assertClusterAccepts(report, policy);
    }

    @Test
    void theCatalogIsSignedBeforeItsTagMoves() throws Exception {
        mirror(
                0,
                published.catalog(),
                "-p",
                "web",
                "--to",
                mirror,
                "--sign-key",
                key("own").resolve("key"));

        assertThat(requests(inside, "^PUT .*/catalog/manifests/"))
                .anyMatch(request -> request.endsWith(".sig"))
                .last()
                .asString()
                .endsWith("/v1");
        assertThat(mirror(0, published.release("web", "2.0.0").catalog(), "--to", mirror)
                        .err())
                .contains("is signed and its replacement is not");
    }

    @Test
    void aBundleImageThatHoldsAnotherReleaseIsNotCopied() {
        String catalog =
                published.tagged("misnamed:v1", TestImage.catalog("""
                ---
                {schema: olm.package, name: web, defaultChannel: stable}
                ---
                {schema: olm.channel, package: web, name: stable, entries: [{name: web.v2.0.0}]}
                ---
                {schema: olm.bundle, package: web, name: web.v2.0.0, image: '%s',
                 properties: [{type: olm.package, value: {packageName: web, version: 2.0.0}}]}
                """.formatted(published.bundle("web", "1.0.0"))));

        assertThat(mirror(1, catalog, "--to", mirror).err()).contains("holds web.v1.0.0", "lists it as web.v2.0.0");
        assertThat(requests(inside, "^PUT ")).isEmpty();
    }

    @Test
    void addsLaterSignaturesAndKeepsThoseOfTheDestination() throws Exception {
        String operator = operator();
        sign(key("first"), operator);
        mirror(0, published.catalog(), "--to", mirror);
        sign(key("local"), mirrored(operator));
        sign(key("later"), operator);

        mirror(0, published.catalog(), "--to", mirror);

        assertThat(PublishedCatalog.manifest(mirrored(tag(operator, ".sig"))).path("layers"))
                .hasSize(3);
        assertThat(PublishedCatalog.manifest(mirrored(tag(operator, ""))).path("manifests"))
                .hasSize(3);
        inside.calls().clear();
        mirror(0, published.catalog(), "--to", mirror);
        assertThat(requests(inside, "^PUT ")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, true", "true, true"})
    void referrersCrossBetweenRegistriesOfEitherKind(boolean fromApi, boolean toApi) throws Exception {
        String operator = operator();
        if (fromApi) {
            serveReferrers(outside);
        }
        if (toApi) {
            serveReferrers(inside);
        }
        Path key = key("publisher");
        sign(key, operator);
        String sbom = tag(operator, ".sbom");
        published.tagged(
                sbom.substring(sbom.lastIndexOf('/') + 1), TestImage.of(Map.of(), PublishedCatalog.randomLayer(10)));
        assertThat(PublishedCatalog.exists(tag(operator, ""))).isEqualTo(!fromApi);

        mirror(0, published.catalog(), "--to", mirror);

        published.assertMirroredAt(mirror);
        assertThat(PublishedCatalog.exists(mirrored(tag(operator, "")))).isEqualTo(!toApi);
        // Without the legacy signature, only the referrer can verify.
        FaultInjectingRegistryProxy.Behaviour honest =
                toApi ? referrersApi.get(inside) : FaultInjectingRegistryProxy.Behaviour.HONEST;
        inside.behave(call -> (call.path().endsWith(".sig")
                        ? FaultInjectingRegistryProxy.Behaviour.failing(404, "", "")
                        : honest)
                .answer(call));
        expect(0, CommandResult.run(command("verify", mirrored(operator), "--key", key.resolve("pub"))));
    }

    /** Lists each manifest that was pushed with a subject. */
    private void serveReferrers(FaultInjectingRegistryProxy proxy) {
        Map<String, Set<JsonNode>> listed = new ConcurrentHashMap<>();
        referrersApi.put(proxy, call -> {
            if (call.path().contains("/referrers/")) {
                ObjectNode index = Json.object().put("schemaVersion", 2);
                index.putArray("manifests").addAll(listed.getOrDefault(call.path(), Set.of()));
                call.reply(200, Map.of(), index.toString());
                return;
            }
            if (call.method().equals("PUT")
                    && call.path().contains("/manifests/")
                    && Json.parse(call.body()).has("subject")) {
                JsonNode manifest = Json.parse(call.body());
                listed.computeIfAbsent(
                                call.path().replaceFirst("manifests/.*", "referrers/")
                                        + manifest.at("/subject/digest").asText(),
                                unused -> ConcurrentHashMap.newKeySet())
                        .add(Json.object()
                                .put("mediaType", call.header("Content-Type"))
                                .put("digest", "sha256:" + Hashes.sha256(call.body()))
                                .put("size", call.body().length())
                                .set("artifactType", manifest.path("artifactType")));
            }
            call.forward();
        });
        proxy.behave(referrersApi.get(proxy));
    }

    /** Pulls the catalog and its bundles with the printed settings and the policy, through the manager's client. */
    private void assertClusterAccepts(JsonNode report, Path policy) {
        Stream<Object> mirrors =
                Json.texts(report.path("registryMirrors")).stream().map(rule -> "--registry-mirror=" + rule);
        Object[] arguments = Stream.concat(
                        Stream.of(
                                report.at("/catalogSource/spec/image").asText(),
                                "--pull",
                                "--signature-policy",
                                policy),
                        mirrors)
                .toArray();

        assertThat(expect(0, CommandResult.run(command("catalog images", arguments)))
                        .out())
                .contains(operator());
    }

    private String operator() {
        return published.images.keySet().stream()
                .filter(image -> image.contains("/web@"))
                .findFirst()
                .orElseThrow();
    }

    private static String tag(String pinned, String suffix) {
        return pinned.replace("@sha256:", ":sha256-") + suffix;
    }

    /** A directory with the files {@code key} and {@code pub}. */
    private Path key(String name) throws Exception {
        Path directory = Files.createDirectory(folder.resolve(name));
        // The key has no password, because commands in this process cannot be given one.
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair pair = generator.generateKeyPair();
        Files.writeString(
                directory.resolve("key"), pem("PRIVATE KEY", pair.getPrivate().getEncoded()));
        Files.writeString(
                directory.resolve("pub"), pem("PUBLIC KEY", pair.getPublic().getEncoded()));
        return directory;
    }

    private static String pem(String type, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(type, Base64.getEncoder().encodeToString(content));
    }

    private void sign(Path key, String image) {
        expect(0, CommandResult.run(command("sign", image, "--key", key.resolve("key"))));
    }

    private Path policy(Map<String, Path> keysByPrefix) throws Exception {
        ObjectNode policy = Json.object();
        keysByPrefix.forEach((prefix, key) -> policy.withArrayProperty("registries")
                .addObject()
                .put("prefix", prefix)
                .putArray("keys")
                .add(key.resolve("pub").toString()));
        return Files.writeString(Files.createTempFile(folder, "policy", ".json"), policy.toString());
    }
}
