package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import dev.jolm.api.Json;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real registry has no referrers API, so a proxy plays that part. */
class ImageAttachmentsIT {
    static LocalRegistry registry;

    @TempDir
    Path cache;

    FaultInjectingRegistryProxy proxy;
    RepositoryClient repository;
    ImageAttachments attachments;
    String digest;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @BeforeEach
    void push() {
        proxy = FaultInjectingRegistryProxy.before(registry);
        var image = ImageReference.parse(proxy.nameOf(registry.push("app:1", Samples.bundle("a" + UUID.randomUUID()))));
        repository = new RepositoryLoginFinder(RegistrySettings.of(cache), Samples.QUICK, EgressPolicy.ANYWHERE)
                .toPush(image, RegistryCredentials.NONE)
                .get(0);
        digest = image.digest();
        attachments = new ImageAttachments(repository, digest);
    }

    @AfterEach
    void close() {
        proxy.close();
    }

    @Test
    void addsEachReferrerToTheFallbackTagOnce() {
        assertThat(attachments.referrers()).isEmpty();

        Stream.of("sbom", "scan", "sbom").map(this::artifact).forEach(attachments::addReferrer);

        assertThat(attachments.referrers())
                .extracting(ImageAttachments.Referrer::artifactType)
                .containsExactly("sbom", "scan");
        assertThat(repository
                        .findManifest(digest.replace(':', '-'))
                        .orElseThrow()
                        .json()
                        .path("manifests"))
                .hasSize(2);
    }

    @Test
    void readsEveryPageOfTheReferrersApiAndTheFallbackTag() {
        attachments.addReferrer(artifact("old"));
        serveReferrers(call -> {
            if (call.path().endsWith("?page=3")) {
                call.reply(200, Map.of(), page("third"));
            } else if (call.path().endsWith("?page=2")) {
                call.reply(200, Map.of("Link", "<?page=1>; rel=prev, <?page=3>; rel=next"), page("second"));
            } else {
                call.reply(200, Map.of("Link", "<" + call.path() + "?page=2>; rel=\"next\""), page("first"));
            }
        });

        assertThat(attachments.referrers())
                .extracting(ImageAttachments.Referrer::artifactType)
                .containsExactly("first", "second", "third", "old");
    }

    @Test
    void writesNoFallbackTagIfTheApiListsTheReferrer() {
        serveReferrers(call -> call.reply(200, Map.of(), page("sbom")));

        attachments.addReferrer(artifact("sbom"));

        assertThat(repository.findManifest(artifact("sbom").descriptor().digest()))
                .isPresent();
        assertThat(repository.findManifest(digest.replace(':', '-'))).isEmpty();
    }

    @Test
    void anEndlessOrFailingListIsAnError() {
        serveReferrers(call -> call.reply(200, Map.of("Link", "<?more>; rel=next"), "{\"manifests\": []}"));
        assertThatThrownBy(attachments::referrers).hasMessageContaining("100 pages");

        serveReferrers(call -> call.reply(500, Map.of(), ""));
        assertThatThrownBy(attachments::referrers).hasMessageContaining("returned 500");
    }

    @Test
    void findsCosignsTags() {
        String tag = digest.replace(':', '-') + ".att";
        ManifestDocument attestation = artifact("attestation");
        repository.putManifest(tag, attestation.content());

        assertThat(attachments.cosignTags()).containsOnlyKeys(tag);
        assertThat(attachments.cosignTags().get(tag).descriptor()).isEqualTo(attestation.descriptor());
    }

    private void serveReferrers(FaultInjectingRegistryProxy.Behaviour api) {
        proxy.behave(call -> (call.path().contains("/referrers/") ? api : FaultInjectingRegistryProxy.Behaviour.HONEST)
                .answer(call));
    }

    private String page(String type) {
        ObjectNode index = Json.object();
        index.putArray("manifests")
                .add(Json.tree(artifact(type).descriptor(), ObjectNode.class).put("artifactType", type));
        return index.toString();
    }

    private ManifestDocument artifact(String type) {
        byte[] empty = "{}".getBytes(UTF_8);
        OciDescriptor config = OciDescriptor.of("application/vnd.oci.empty.v1+json", empty);
        repository.upload(config, ByteSource.wrap(empty));
        ObjectNode json = Json.object()
                .put("schemaVersion", 2)
                .put("mediaType", ImageManifest.OCI_MANIFEST)
                .put("artifactType", type);
        json.set("config", Json.tree(config));
        json.putArray("layers");
        json.set("subject", Json.tree(new OciDescriptor(ImageManifest.OCI_MANIFEST, digest, 1)));
        byte[] content = json.toString().getBytes(UTF_8);
        return new ManifestDocument(OciDescriptor.of(ImageManifest.OCI_MANIFEST, content), content, json);
    }
}
