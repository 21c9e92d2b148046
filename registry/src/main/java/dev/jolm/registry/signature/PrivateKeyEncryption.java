package dev.jolm.registry.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Set;
import org.bouncycastle.crypto.engines.XSalsa20Engine;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.macs.Poly1305;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** Cosign's envelope for a private key: JSON with NaCl's secretbox, whose key comes from a password by scrypt. */
final class PrivateKeyEncryption {
    private static final int COST = 1 << 16;

    /** What cosign has written over time. A file must not choose a cost that exhausts the memory. */
    private static final Set<Integer> KNOWN_COSTS = Set.of(1 << 15, COST, 1 << 17);

    private static final int BLOCK_SIZE = 8;
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 24;
    private static final int TAG_BYTES = 16;

    private PrivateKeyEncryption() {}

    static byte[] encrypt(byte[] plain, String password) {
        var random = new SecureRandom();
        byte[] salt = new byte[KEY_BYTES];
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(salt);
        random.nextBytes(nonce);
        var box = new SecretBox(password, salt, COST, nonce);
        byte[] encrypted = box.xor(plain);

        ObjectNode envelope = Json.object();
        ObjectNode kdf = envelope.putObject("kdf").put("name", "scrypt");
        kdf.putObject("params").put("N", COST).put("r", BLOCK_SIZE).put("p", 1);
        kdf.put("salt", salt);
        envelope.putObject("cipher").put("name", "nacl/secretbox").put("nonce", nonce);
        return envelope.put("ciphertext", Bytes.concat(box.tag(encrypted), encrypted))
                .toString()
                .getBytes(UTF_8);
    }

    /** @throws InputException if the envelope or the password is wrong */
    static byte[] decrypt(byte[] envelope, String password) {
        JsonNode json = SignatureJson.parse(envelope);
        int cost = json.at("/kdf/params/N").asInt();
        byte[] nonce = SignatureJson.bytes(json.at("/cipher/nonce"));
        byte[] sealed = SignatureJson.bytes(json.path("ciphertext"));
        if (!KNOWN_COSTS.contains(cost) || nonce.length != NONCE_BYTES || sealed.length < TAG_BYTES) {
            throw new InputException("the private key is damaged, or its encryption is not cosign's", "copy it again");
        }
        var box = new SecretBox(password, SignatureJson.bytes(json.at("/kdf/salt")), cost, nonce);
        byte[] encrypted = Arrays.copyOfRange(sealed, TAG_BYTES, sealed.length);
        if (!MessageDigest.isEqual(box.tag(encrypted), Arrays.copyOf(sealed, TAG_BYTES))) {
            throw new InputException(
                    "the password does not decrypt the key", "set COSIGN_PASSWORD to the key's password");
        }
        return box.xor(encrypted);
    }

    /** For one message. The first bytes of the XSalsa20 stream are the key of the Poly1305 tag. */
    private static final class SecretBox {
        private final XSalsa20Engine stream = new XSalsa20Engine();
        private final Poly1305 mac = new Poly1305();

        SecretBox(String password, byte[] salt, int cost, byte[] nonce) {
            byte[] key = SCrypt.generate(password.getBytes(UTF_8), salt, cost, BLOCK_SIZE, 1, KEY_BYTES);
            stream.init(true, new ParametersWithIV(new KeyParameter(key), nonce));
            mac.init(new KeyParameter(xor(new byte[KEY_BYTES])));
        }

        byte[] xor(byte[] input) {
            byte[] output = new byte[input.length];
            stream.processBytes(input, 0, input.length, output, 0);
            return output;
        }

        byte[] tag(byte[] encrypted) {
            byte[] tag = new byte[TAG_BYTES];
            mac.update(encrypted, 0, encrypted.length);
            mac.doFinal(tag, 0);
            return tag;
        }
    }
}
