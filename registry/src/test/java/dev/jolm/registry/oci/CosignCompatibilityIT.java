package dev.jolm.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.net.tls.Pem;
import dev.jolm.registry.signature.SignatureFormat;
import dev.jolm.registry.signature.SigningKey;
import dev.jolm.testkit.Cosign;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real cosign reads what jolm writes, and the reverse. */
class CosignCompatibilityIT {
    static LocalRegistry registry;

    @TempDir
    Path keys;

    @TempDir
    Path cache;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @ParameterizedTest
    @CsvSource({"V2, LEGACY", "V3, BUNDLE"})
    void verifiesCosignsDefaultFormat(Cosign cosign, SignatureFormat format) {
        cosign.generateKeyPair(keys);
        ImageReference image = push();

        cosign.sign(keys, image.toString());

        assertThat(verify(image).format()).isEqualTo(format);
    }

    @Test
    void cosignUsesAKeyOfOursAndVerifiesOurSignaturesBesideItsOwn() throws IOException {
        SigningKey key = SigningKey.generate();
        Files.writeString(keys.resolve("cosign.key"), key.encryptedPem(Cosign.PASSWORD));
        Files.writeString(keys.resolve("cosign.pub"), key.publicKey().pem());
        Path others = Files.createDirectory(keys.resolve("others"));
        SigningKey other = SigningKey.generate();
        Files.writeString(others.resolve("cosign.pub"), other.publicKey().pem());
        ImageReference image = push();
        Cosign.V2.sign(keys, image.toString());
        Cosign.V3.sign(keys, image.toString());

        new ImageClient(RegistrySettings.of(cache)).sign(image, RegistryCredentials.NONE, other);

        for (Path signer : List.of(keys, others)) {
            assertThat(Cosign.V2.verify(signer, image.toString()))
                    .contains(image.digest(), "cosign container image signature");
            assertThat(Cosign.V3.verify(signer, image.toString()))
                    .contains(image.digest(), SignatureFormat.PREDICATE_TYPE);
        }
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"EC, 256", "EC, 384", "EC, 521", "RSA, 2048", "Ed25519, 255"})
    void everyKeyTypeWorksInBothDirections(String algorithm, int bits) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits);
        String pem = Pem.block(
                "PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded());
        Cosign.V3.importKeyPair(keys, Files.writeString(keys.resolve("plain.pem"), pem));
        SigningKey key = SigningKey.parse(Files.readString(keys.resolve("cosign.key")), () -> Cosign.PASSWORD);
        ImageReference ours = new ImageClient(RegistrySettings.of(cache)).sign(push(), RegistryCredentials.NONE, key);

        for (Cosign cosign : Cosign.values()) {
            ImageReference theirs = push();
            cosign.sign(keys, theirs.toString());
            assertThat(verify(theirs).key().fingerprint())
                    .isEqualTo(key.publicKey().fingerprint());
            assertThat(cosign.verify(keys, ours.toString())).contains(ours.digest());
        }
    }

    @Test
    void anAttestationIsNotASignature() throws IOException {
        Cosign.V3.generateKeyPair(keys);
        ImageReference image = push();

        Cosign.V3.attest(keys, image.toString(), Files.writeString(keys.resolve("scan.json"), "{\"passed\": false}"));

        assertThatThrownBy(() -> verify(image)).hasMessageContaining("has no signature");
    }

    private static ImageReference push() {
        return ImageReference.parse(registry.push("app:1", Samples.bundle("a" + UUID.randomUUID())));
    }

    private VerifiedSignature verify(ImageReference image) {
        SignaturePolicy policy = SignaturePolicy.requiring(SignaturePolicyFile.readKeys(keys.resolve("cosign.pub")));
        return new ImageClient(RegistrySettings.of(cache).withSignatures(policy))
                .bundle(image, RegistryCredentials.NONE)
                .signature()
                .orElseThrow();
    }
}
