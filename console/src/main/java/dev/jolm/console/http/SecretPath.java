package dev.jolm.console.http;

/**
 * The random first segment of every address. Browsers send a host's cookies to all its ports, but only below the cookie's
 * path, so a server on another port would have to know this to be sent the cookie.
 */
public final class SecretPath {
    /** As in {@code /3f9a…}. It is new in each process, and only a request that brings the token is told it. */
    public static final String PREFIX = "/" + RandomToken.random().text().substring(0, 32);

    private SecretPath() {}

    static boolean starts(String path) {
        return new RandomToken(PREFIX + "/").is(path.substring(0, Math.min(path.length(), PREFIX.length() + 1)));
    }
}
