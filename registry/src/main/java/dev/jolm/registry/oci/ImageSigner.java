package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.signature.SignatureFormat;
import dev.jolm.registry.signature.SigningKey;
import java.util.List;

/**
 * Signs an image in both of cosign's formats, because cosign 2 and container runtimes read only the legacy one, which
 * cosign 3 no longer writes. Other signatures are kept.
 */
final class ImageSigner {
    private static final String EMPTY_CONFIG = "application/vnd.oci.empty.v1+json";

    private final RepositoryClient repository;
    private final ImageReference image;
    private final ImageAttachments attachments;
    private final SigningKey key;

    private ImageSigner(RepositoryClient repository, String digest, SigningKey key) {
        this.repository = repository;
        this.image = repository.location().pinned(digest);
        this.attachments = new ImageAttachments(repository, digest);
        this.key = key;
    }

    /** Adds the signatures that a manifest or index in the repository lacks. Calls for one digest must not overlap. */
    static void sign(RepositoryClient repository, String digest, SigningKey key) {
        var signer = new ImageSigner(repository, digest, key);
        var finder = new ImageSignatureFinder(repository, signer.image, List.of(key.publicKey()));
        OciDescriptor subject = repository
                .findManifest(digest)
                .orElseThrow(
                        () -> new RegistryException("the registry does not have " + digest + "; push the image first"))
                .descriptor();
        if (finder.inTag().isEmpty()) {
            signer.addToTag();
        }
        if (finder.inReferrers().isEmpty()) {
            signer.addReferrer(subject);
        }
    }

    private void addToTag() {
        String tag = attachments.cosignTag(ImageAttachments.SIGNATURE_SUFFIX);
        ArrayNode layers = Json.array();
        repository
                .findManifest(tag)
                .ifPresent(earlier -> Json.items(earlier.json().path("layers")).forEach(layers::add));
        layers.add(uploadSignature(SignatureFormat.LEGACY));

        ObjectNode config = Json.object().put("architecture", "").put("os", "");
        config.putObject("config");
        ArrayNode digests = config.putObject("rootfs").put("type", "layers").putArray("diff_ids");
        layers.forEach(layer -> digests.add(layer.path("digest").asText()));
        ObjectNode manifest = manifest("application/vnd.oci.image.config.v1+json", config, layers);
        repository.putManifest(tag, manifest.toString().getBytes(UTF_8));
    }

    private void addReferrer(OciDescriptor subject) {
        ObjectNode manifest = manifest(
                        EMPTY_CONFIG, Json.object(), Json.array().add(uploadSignature(SignatureFormat.BUNDLE)))
                .put("artifactType", SignatureFormat.BUNDLE.mediaType());
        manifest.set("subject", Json.tree(subject));
        manifest.putObject("annotations")
                .put("dev.sigstore.bundle.content", "dsse-envelope")
                .put("dev.sigstore.bundle.predicateType", SignatureFormat.PREDICATE_TYPE);
        byte[] content = manifest.toString().getBytes(UTF_8);
        attachments.addReferrer(
                new ManifestDocument(OciDescriptor.of(ImageManifest.OCI_MANIFEST, content), content, manifest));
    }

    private ObjectNode manifest(String configType, JsonNode config, ArrayNode layers) {
        ObjectNode manifest = Json.object().put("schemaVersion", 2).put("mediaType", ImageManifest.OCI_MANIFEST);
        manifest.set("config", upload(configType, config.toString().getBytes(UTF_8)));
        return manifest.set("layers", layers);
    }

    private ObjectNode uploadSignature(SignatureFormat format) {
        SignatureFormat.Layer signature = format.write(image.name(), image.digest(), key);
        ObjectNode layer = upload(format.mediaType(), signature.content());
        signature
                .annotations()
                .forEach(
                        (name, value) -> layer.withObjectProperty("annotations").put(name, value));
        return layer;
    }

    private ObjectNode upload(String mediaType, byte[] content) {
        OciDescriptor descriptor = OciDescriptor.of(mediaType, content);
        repository.upload(descriptor, ByteSource.wrap(content));
        return Json.tree(descriptor, ObjectNode.class);
    }
}
