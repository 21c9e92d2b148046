package dev.jolm.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** 256 random bits, as text that needs no escaping in a link, a cookie or a header. */
record RandomToken(String text) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static RandomToken random() {
        byte[] bits = new byte[32];
        RANDOM.nextBytes(bits);
        return new RandomToken(HexFormat.of().formatHex(bits));
    }

    /** Compares in constant time. */
    boolean is(String guess) {
        return MessageDigest.isEqual(text.getBytes(UTF_8), guess.getBytes(UTF_8));
    }
}
