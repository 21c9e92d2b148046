package dev.jolm.console.http;

/**
 * The random first segment of every URL. Browsers send a host's cookies to all its ports, but only under the cookie's
 * path, so a server on another port must know this segment to receive the cookie.
 */
public final class RandomUrlPrefix {
    /**
     * For example {@code /3f9a…}. It differs in each process, and is revealed only to a request that carries the token.
     */
    public static final String PREFIX = "/" + RandomToken.random().text().substring(0, 32);

    private RandomUrlPrefix() {}

    static boolean starts(String path) {
        return new RandomToken(PREFIX + "/").is(path.substring(0, Math.min(path.length(), PREFIX.length() + 1)));
    }
}
