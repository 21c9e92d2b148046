package dev.jolm.registry.oci;

import dev.jolm.api.Hashes;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Content digests, written {@code ALGORITHM:HEX}. */
final class Digests {
    private static final Pattern VALID = Pattern.compile("sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}");

    private Digests() {}

    static boolean isValid(String digest) {
        return VALID.matcher(digest).matches();
    }

    static String of(byte[] content) {
        return "sha256:" + Hashes.sha256(content);
    }

    /** Leaves the stream open. */
    static boolean matches(InputStream content, String digest) throws IOException {
        return of(content, digest).equals(digest);
    }

    static RegistryException mismatch(String digest) {
        return new RegistryException(
                "what the registry sent as " + digest + " does not match that digest;"
                        + " the registry or a proxy returned corrupt or altered content: push the image again, or use another registry");
    }

    /** The digest of a stream, by the algorithm that {@code like} uses. The stream is left open. */
    static String of(InputStream content, String like) throws IOException {
        MessageDigest hash = hashFor(like);
        new DigestInputStream(content, hash).transferTo(OutputStream.nullOutputStream());
        return (like.startsWith("sha512:") ? "sha512:" : "sha256:")
                + HexFormat.of().formatHex(hash.digest());
    }

    static MessageDigest hashFor(String digest) {
        return Hashes.digest(digest.startsWith("sha512:") ? "SHA-512" : "SHA-256");
    }
}
