package dev.jolm.registry.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.jolm.api.Json;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How cosign writes a signature into one layer of a manifest. */
public enum SignatureFormat {
    /** Cosign 3's default: an in-toto statement in a DSSE envelope in a Sigstore bundle, stored as an OCI referrer. */
    BUNDLE("application/vnd.dev.sigstore.bundle.v0.3+json", "Sigstore bundle") {
        @Override
        public Optional<SignedClaim> read(byte[] content, JsonNode annotations) {
            JsonNode bundle = SignatureJson.parse(content);
            JsonNode envelope = bundle.path("dsseEnvelope");
            byte[] payload = SignatureJson.bytes(envelope.path("payload"));
            JsonNode statement = SignatureJson.parse(payload);
            // An attestation, such as a scan result, has the same form but does not approve of the image.
            if (!Json.text(envelope.path("payloadType")).equals(IN_TOTO)
                    || !Json.text(statement.path("predicateType")).equals(PREDICATE_TYPE)) {
                return Optional.empty();
            }
            return Optional.of(new SignedClaim(
                    Json.items(statement.path("subject"))
                            .flatMap(subject -> subject.path("digest").propertyStream())
                            .map(digest -> digest.getKey() + ":" + Json.text(digest.getValue()))
                            .toList(),
                    dsseMessage(payload),
                    SignatureJson.bytes(envelope.at("/signatures/0/sig")),
                    !bundle.path("verificationMaterial").has("publicKey")));
        }

        @Override
        public Layer write(String repository, String digest, SigningKey key) {
            ObjectNode statement = Json.object().put("_type", "https://in-toto.io/Statement/v1");
            int colon = digest.indexOf(':');
            statement
                    .putArray("subject")
                    .addObject()
                    .putObject("digest")
                    .put(digest.substring(0, colon), digest.substring(colon + 1));
            statement.put("predicateType", PREDICATE_TYPE).putObject("predicate");
            byte[] payload = statement.toString().getBytes(UTF_8);

            ObjectNode bundle = Json.object().put("mediaType", mediaType());
            bundle.withObject("/verificationMaterial/publicKey")
                    .put("hint", HexFormat.of().parseHex(key.publicKey().fingerprint()));
            bundle.putObject("dsseEnvelope")
                    .put("payload", payload)
                    .put("payloadType", IN_TOTO)
                    .putArray("signatures")
                    .addObject()
                    .put("sig", key.sign(dsseMessage(payload)));
            return new Layer(bundle.toString().getBytes(UTF_8), Map.of());
        }
    },

    /** Cosign 2's default: a "simple signing" payload, with its signature in an annotation, under a {@code .sig} tag. */
    LEGACY("application/vnd.dev.cosign.simplesigning.v1+json", ".sig tag") {
        @Override
        public Optional<SignedClaim> read(byte[] content, JsonNode annotations) {
            JsonNode critical = SignatureJson.parse(content).path("critical");
            if (!Json.text(critical.path("type")).equals(LEGACY_TYPE)) {
                return Optional.empty();
            }
            return Optional.of(new SignedClaim(
                    List.of(Json.text(critical.at("/image/docker-manifest-digest"))),
                    content,
                    SignatureJson.bytes(annotations.path(LEGACY_SIGNATURE)),
                    !Json.text(annotations.path("dev.sigstore.cosign/certificate"))
                            .isEmpty()));
        }

        @Override
        public Layer write(String repository, String digest, SigningKey key) {
            ObjectNode payload = Json.object();
            ObjectNode critical = payload.putObject("critical");
            critical.putObject("identity").put("docker-reference", repository);
            critical.putObject("image").put("docker-manifest-digest", digest);
            critical.put("type", LEGACY_TYPE);
            byte[] content = payload.putNull("optional").toString().getBytes(UTF_8);
            return new Layer(
                    content, Map.of(LEGACY_SIGNATURE, Base64.getEncoder().encodeToString(key.sign(content))));
        }
    };

    /** Marks a bundle as a signature, and not an attestation. */
    public static final String PREDICATE_TYPE = "https://sigstore.dev/cosign/sign/v1";

    private static final String IN_TOTO = "application/vnd.in-toto+json";
    private static final String LEGACY_TYPE = "cosign container image signature";
    private static final String LEGACY_SIGNATURE = "dev.cosignproject.cosign/signature";

    /** A signature, ready to push. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Layer(byte[] content, Map<String, String> annotations) {}

    private final String mediaType;
    private final String description;

    SignatureFormat(String mediaType, String description) {
        this.mediaType = mediaType;
        this.description = description;
    }

    /** The format of a layer. Every version of the Sigstore bundle has the same envelope. */
    public static Optional<SignatureFormat> ofLayer(String mediaType) {
        return mediaType.startsWith("application/vnd.dev.sigstore.bundle")
                ? Optional.of(BUNDLE)
                : Optional.of(LEGACY).filter(legacy -> legacy.mediaType.equals(mediaType));
    }

    /** Empty if the layer is malformed, or is not an image's signature. */
    public abstract Optional<SignedClaim> read(byte[] content, JsonNode annotations);

    /** @param repository with its registry */
    public abstract Layer write(String repository, String digest, SigningKey key);

    public String mediaType() {
        return mediaType;
    }

    public String description() {
        return description;
    }

    /** DSSE's pre-authentication encoding. */
    private static byte[] dsseMessage(byte[] payload) {
        String header = "DSSEv1 " + IN_TOTO.length() + " " + IN_TOTO + " " + payload.length + " ";
        return Bytes.concat(header.getBytes(UTF_8), payload);
    }
}
