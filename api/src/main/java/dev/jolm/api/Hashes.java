package dev.jolm.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The hashes that appear in object names, labels and digests. */
public final class Hashes {
    private static final String BASE_62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private Hashes() {}

    /** SHA-256 in lower-case hex. */
    public static String sha256(byte[] content) {
        return HexFormat.of().formatHex(digest("SHA-256").digest(content));
    }

    public static String sha256(String text) {
        return sha256(text.getBytes(UTF_8));
    }

    /** SHA-224 in base 62, unpadded: the suffix of generated RBAC names. */
    public static String sha224Base62(String text) {
        var digits = new StringBuilder();
        var rest = new BigInteger(1, digest("SHA-224").digest(text.getBytes(UTF_8)));
        while (rest.signum() > 0) {
            BigInteger[] division = rest.divideAndRemainder(BigInteger.valueOf(BASE_62.length()));
            digits.append(BASE_62.charAt(division[1].intValue()));
            rest = division[0];
        }
        return digits.reverse().toString();
    }

    /** 64-bit FNV-1a in lower-case hex, unpadded. */
    public static String fnv1a(String text) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : text.getBytes(UTF_8)) {
            hash = (hash ^ Byte.toUnsignedInt(next)) * 0x100000001b3L;
        }
        return Long.toHexString(hash);
    }

    public static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime does not support " + algorithm, e);
        }
    }
}
