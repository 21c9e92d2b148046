package dev.jolm.registry.signature;

import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.net.tls.Pem;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.EdDSAParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ECDSA, RSA or Ed25519 public key, as in {@code cosign.pub}. */
public final class VerificationKey {
    private static final String PEM_TYPE = "PUBLIC KEY";
    private static final String ED25519 = "Ed25519";
    private static final String ED25519_PREHASHED = "Ed25519ph";
    private static final int MIN_RSA_BITS = 2048;
    private static final int SHOWN_DIGITS = 16;

    /** An ECDSA signature of two zeros, which Java before 17.0.3 accepts for any message (CVE-2022-21449). */
    private static final byte[] BLANK_SIGNATURE = {0x30, 6, 2, 1, 0, 2, 1, 0};

    private final PublicKey key;

    private VerificationKey(PublicKey key) {
        this.key = key;
        if (key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() < MIN_RSA_BITS) {
            throw new InputException("the RSA key has fewer than " + MIN_RSA_BITS + " bits", "use a stronger key");
        }
        if (verifies(new byte[0], BLANK_SIGNATURE)) {
            throw new InputException("this Java runtime accepts forged signatures", "use Java 17.0.3 or later");
        }
    }

    /**
     * Every key in PEM text.
     *
     * @throws InputException if there is none, or one is malformed
     */
    public static List<VerificationKey> parse(String pem) {
        if (pem.contains("PRIVATE KEY")) {
            throw new InputException("this is a private key", "use the public key, such as cosign.pub");
        }
        List<byte[]> blocks = PemBlocks.decode(pem, PEM_TYPE);
        if (blocks.isEmpty()) {
            throw new InputException(
                    "no public key was found", "use PEM text that starts with -----BEGIN PUBLIC KEY-----");
        }
        return blocks.stream().map(VerificationKey::decode).toList();
    }

    /** @param encoded an X.509 SubjectPublicKeyInfo */
    static VerificationKey decode(byte[] encoded) {
        for (String algorithm : List.of("EC", "RSA", ED25519)) {
            try {
                return new VerificationKey(
                        KeyFactory.getInstance(algorithm).generatePublic(new X509EncodedKeySpec(encoded)));
            } catch (GeneralSecurityException | IndexOutOfBoundsException anotherAlgorithm) {
                // The factories do not say which algorithm a key has.
            }
        }
        throw new InputException(
                "the public key is damaged or of an unsupported type", "use an ECDSA, RSA or Ed25519 key");
    }

    /** The SHA-256 of the encoded key, in hex. */
    public String fingerprint() {
        return Hashes.sha256(key.getEncoded());
    }

    public String pem() {
        return Pem.block(PEM_TYPE, key.getEncoded());
    }

    public boolean verifies(byte[] message, byte[] signature) {
        return algorithms().stream().anyMatch(algorithm -> verifies(algorithm, message, signature));
    }

    /** The algorithms that cosign's versions use with this key. All of them accept the first. */
    List<String> algorithms() {
        if (key instanceof ECPublicKey curve) {
            return switch (curve.getParams().getCurve().getField().getFieldSize()) {
                case 384 -> List.of("SHA256withECDSA", "SHA384withECDSA");
                case 521 -> List.of("SHA256withECDSA", "SHA512withECDSA");
                default -> List.of("SHA256withECDSA");
            };
        }
        return key instanceof RSAPublicKey ? List.of("SHA256withRSA") : List.of(ED25519, ED25519_PREHASHED);
    }

    String keyAlgorithm() {
        return key.getAlgorithm();
    }

    private boolean verifies(String algorithm, byte[] message, byte[] signature) {
        try {
            boolean prehashed = algorithm.equals(ED25519_PREHASHED);
            Signature verifier = Signature.getInstance(prehashed ? ED25519 : algorithm);
            if (prehashed) {
                verifier.setParameter(new EdDSAParameterSpec(true));
            }
            verifier.initVerify(key);
            verifier.update(message);
            return verifier.verify(signature);
        } catch (GeneralSecurityException malformed) {
            return false;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VerificationKey that && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    /** The start of the fingerprint, which names the key in messages. */
    @Override
    public String toString() {
        return fingerprint().substring(0, SHOWN_DIGITS);
    }
}
