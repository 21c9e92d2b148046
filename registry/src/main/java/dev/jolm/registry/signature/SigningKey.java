package dev.jolm.registry.signature;

import com.google.common.base.Throwables;
import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.net.tls.Pem;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;

/** A private key, as in {@code cosign.key}. */
public final class SigningKey {
    private static final String ENCRYPTED = "ENCRYPTED SIGSTORE PRIVATE KEY";
    private static final String ENCRYPTED_BY_OLD_COSIGN = "ENCRYPTED COSIGN PRIVATE KEY";

    private final PrivateKey key;
    private final VerificationKey publicKey;

    private SigningKey(PrivateKey key, VerificationKey publicKey) {
        this.key = key;
        this.publicKey = publicKey;
    }

    /** A new ECDSA key on the curve P-256, which is cosign's default. */
    public static SigningKey generate() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair pair = generator.generateKeyPair();
            return new SigningKey(
                    pair.getPrivate(), VerificationKey.decode(pair.getPublic().getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime cannot create an ECDSA key", e);
        }
    }

    /**
     * Reads cosign's encrypted format, or unencrypted PKCS #8.
     *
     * @param password asked only if the key is encrypted
     * @throws InputException if the text or the password is wrong
     */
    public static SigningKey parse(String pem, Supplier<String> password) {
        return decode(Stream.of(ENCRYPTED, ENCRYPTED_BY_OLD_COSIGN)
                .flatMap(type -> PemBlocks.decode(pem, type).stream())
                .findFirst()
                .map(envelope -> PrivateKeyEncryption.decrypt(envelope, password.get()))
                .or(() -> PemBlocks.decode(pem, "PRIVATE KEY").stream().findFirst())
                .orElseThrow(() -> new InputException(
                        pem.contains("PUBLIC KEY") ? "this is a public key" : "no private key was found",
                        "use a private key from 'jolm generate-key-pair' or cosign, or unencrypted PKCS #8")));
    }

    private static SigningKey decode(byte[] pkcs8) {
        try {
            VerificationKey publicKey = VerificationKey.decode(SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(
                            publicPart(PrivateKeyFactory.createKey(pkcs8)))
                    .getEncoded());
            return new SigningKey(
                    KeyFactory.getInstance(publicKey.keyAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8)),
                    publicKey);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            Throwables.throwIfInstanceOf(e, InputException.class);
            throw new InputException(
                    new MessageWithRemedy(
                            "the private key is damaged or of an unsupported type", "use an ECDSA, RSA or Ed25519 key"),
                    e);
        }
    }

    /** Java cannot derive a public key. */
    private static AsymmetricKeyParameter publicPart(AsymmetricKeyParameter key) throws InvalidKeyException {
        if (key instanceof ECPrivateKeyParameters curve) {
            return new ECPublicKeyParameters(
                    curve.getParameters().getG().multiply(curve.getD()), curve.getParameters());
        }
        if (key instanceof RSAPrivateCrtKeyParameters rsa) {
            return new RSAKeyParameters(false, rsa.getModulus(), rsa.getPublicExponent());
        }
        if (key instanceof Ed25519PrivateKeyParameters edwards) {
            return edwards.generatePublicKey();
        }
        throw new InvalidKeyException();
    }

    public VerificationKey publicKey() {
        return publicKey;
    }

    /** As with cosign, the password may be empty. */
    public String encryptedPem(String password) {
        return Pem.block(ENCRYPTED, PrivateKeyEncryption.encrypt(key.getEncoded(), password));
    }

    byte[] sign(byte[] message) {
        try {
            Signature signer = Signature.getInstance(publicKey.algorithms().get(0));
            signer.initSign(key);
            signer.update(message);
            return signer.sign();
        } catch (GeneralSecurityException e) {
            throw new InputException(
                    new MessageWithRemedy("key " + publicKey + " cannot sign", "use an ECDSA key on the curve P-256"),
                    e);
        }
    }
}
