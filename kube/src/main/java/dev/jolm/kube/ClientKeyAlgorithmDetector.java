package dev.jolm.kube;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;

/**
 * Detects a client key's algorithm. fabric8 only looks at the PEM header, so it treats every PKCS #8 key, the default
 * of OpenSSL 3, as RSA.
 */
final class ClientKeyAlgorithmDetector {
    private ClientKeyAlgorithmDetector() {}

    static boolean isEllipticCurve(Config config) {
        try {
            byte[] key = Base64.getMimeDecoder().decode(pem(config).replaceAll("-----[A-Z ]+-----", ""));
            return KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key)) != null;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException anotherKind) {
            return false;
        }
    }

    private static String pem(Config config) throws IOException {
        if (config.getClientKeyData() != null) {
            return new String(Base64.getMimeDecoder().decode(config.getClientKeyData()), ISO_8859_1);
        }
        return config.getClientKeyFile() == null
                ? ""
                : Files.readString(Path.of(config.getClientKeyFile()), ISO_8859_1);
    }
}
