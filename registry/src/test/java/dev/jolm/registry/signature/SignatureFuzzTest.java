package dev.jolm.registry.signature;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.net.tls.Pem;
import dev.jolm.registry.oci.SignaturePolicy;
import dev.jolm.registry.oci.SignaturePolicyFile;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a policy, a key file or a signature in a registry can contain. */
class SignatureFuzzTest {
    private static final String DIGEST = "sha256:" + "a".repeat(64);

    /** Ed25519 signs without randomness, so every run has the same samples. It is the key of 32 zero bytes. */
    private static final String PRIVATE_PEM =
            Pem.block("PRIVATE KEY", HexFormat.of().parseHex("302e020100300506032b657004220420" + "00".repeat(32)));

    private static final SigningKey KEY = SigningKey.parse(PRIVATE_PEM, () -> "");
    private static final Map<SignatureFormat, SignatureFormat.Layer> LAYERS = Stream.of(SignatureFormat.values())
            .collect(Collectors.toMap(format -> format, format -> format.write("r.invalid/a", DIGEST, KEY)));

    static final FuzzTarget<String> SIGNATURE_POLICIES = FuzzTarget.text(
            InputException.class,
            List.of(
                    "registries:\n- prefix: r.invalid:5000/a\n  keys:\n  - |\n"
                            + KEY.publicKey().pem().indent(4) + "allowUnlisted: false\n",
                    "{\"registries\": [{\"prefix\": \"docker.io/a\", \"allowUnsigned\": true}], \"unsignedCatalogs\": [\"olm/*\"]}"),
            text -> {
                SignaturePolicy policy = SignaturePolicyFile.parse(text, "the policy");
                assertThat(policy.isEnforced()).isTrue();
                assertThat(SignaturePolicyFile.parse(SignaturePolicyFile.write(policy), "the copy"))
                        .isEqualTo(policy);
            });

    static final FuzzTarget<String> PRIVATE_KEYS = FuzzTarget.text(InputException.class, List.of(PRIVATE_PEM), text -> {
        SigningKey key = SigningKey.parse(text, () -> "");
        assertThat(key.publicKey().verifies(new byte[1], key.sign(new byte[1]))).isTrue();
    });

    /** No change may make the key vouch for another image. */
    static final FuzzTarget<byte[]> SIGNATURES = FuzzTarget.bytes(
            InputException.class,
            Stream.of(SignatureFormat.values())
                    .map(format -> LAYERS.get(format).content())
                    .toList(),
            content -> assertThat(Stream.of(SignatureFormat.values())
                            .flatMap(format ->
                                    format
                                            .read(
                                                    content,
                                                    Json.tree(LAYERS.get(format).annotations()))
                                            .stream())
                            .filter(claim -> claim.isSignedBy(KEY.publicKey()))
                            .findFirst()
                            .orElseThrow(() -> new InputException("not signed"))
                            .digests())
                    .containsExactly(DIGEST));

    @Test
    void signaturePolicies() {
        Fuzzer.run(SIGNATURE_POLICIES, 1000).assertBothAbove(10);
    }

    @Test
    void privateKeys() {
        Fuzzer.run(PRIVATE_KEYS, 300).assertBothAbove(5);
    }

    @Test
    void signatures() {
        Fuzzer.run(SIGNATURES, 500).assertBothAbove(5);
    }

    @Test
    void aKeylessSignatureIsToldFromOneByAKey() {
        var bundle = (ObjectNode)
                SignatureJson.parse(LAYERS.get(SignatureFormat.BUNDLE).content());
        assertThat(isKeyless(bundle)).isFalse();

        bundle.putObject("verificationMaterial").putObject("certificate");
        assertThat(isKeyless(bundle)).isTrue();
    }

    @Test
    void aKeyFileCannotChooseHowMuchMemoryItTakes() {
        String envelope =
                new String(PrivateKeyEncryption.encrypt(new byte[1], ""), UTF_8).replace("65536", "1073741824");

        assertThatThrownBy(() -> PrivateKeyEncryption.decrypt(envelope.getBytes(UTF_8), ""))
                .hasMessageContaining("is not cosign's");
    }

    private static boolean isKeyless(JsonNode bundle) {
        return SignatureFormat.BUNDLE
                .read(bundle.toString().getBytes(UTF_8), Json.object())
                .orElseThrow()
                .keyless();
    }
}
