package dev.jolm.console.http;

import dev.jolm.net.http.HttpStatusException;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Admits only the browser that opened the printed link.
 *
 * <p>The link's token is exchanged for two other secrets. A cookie allows reads, and is sent only under the {@link
 * SecretPath}. Writes also need a key that is never part of a page: the script keeps it in this origin's storage and
 * sends it in a header. That also prevents CSRF.
 */
final class ConsoleAuthenticator {
    private static final String KEY_HEADER = "X-Jolm-Key";

    private final int port;
    private final RandomToken token = RandomToken.random();
    private final RandomToken cookie = RandomToken.random();
    private final RandomToken key = RandomToken.random();
    private final Set<RandomToken> singleUseTokens = ConcurrentHashMap.newKeySet();

    ConsoleAuthenticator(int port) {
        this.port = port;
    }

    URI link() {
        return link(token);
    }

    URI singleUseLink() {
        RandomToken once = RandomToken.random();
        singleUseTokens.add(once);
        return link(once);
    }

    /**
     * The response to a request that carries the token; empty for an authenticated request.
     *
     * @throws HttpStatusException for any other request
     */
    Optional<ConsoleResponse> check(ConsoleRequest request) {
        requireOwnHost(request);
        String offered = request.query().get("token");
        if (!request.isChange() && (token.is(offered) || singleUseTokens.removeIf(once -> once.is(offered)))) {
            return Optional.of(signIn(request));
        }
        if (!RandomUrlPrefix.starts(request.rawPath()) || !hasCookie(request)) {
            throw new HttpStatusException(
                    401, "Open the link that jolm printed in your terminal. Each start prints a new one.");
        }
        requireOwnOrigin(request);
        if (request.isChange() && !key.is(request.header(KEY_HEADER))) {
            throw new HttpStatusException(
                    403, "This browser has read-only access. Open the link that jolm printed again, then retry.");
        }
        return Optional.empty();
    }

    private URI link(RandomToken randomToken) {
        return URI.create("http://127.0.0.1:" + port + "/?token=" + randomToken.text());
    }

    /** Prevents DNS rebinding, where another site's name resolves to loopback and shares the console's origin. */
    private void requireOwnHost(ConsoleRequest request) {
        String host = request.header("Host").toLowerCase(Locale.ROOT);
        if (!Set.of("127.0.0.1:" + port, "localhost:" + port).contains(host.contains(":") ? host : host + ":80")) {
            throw new HttpStatusException(
                    403, "The console accepts requests only for 127.0.0.1:" + port + " or localhost:" + port + ".");
        }
    }

    /** Browsers treat other ports as the same site, so SameSite does not block their pages. They may only link here. */
    private static void requireOwnOrigin(ConsoleRequest request) {
        String origin = request.header("Origin");
        boolean foreign = !origin.isEmpty() && !origin.equalsIgnoreCase("http://" + request.header("Host"));
        boolean embedded = request.header("Sec-Fetch-Site").endsWith("-site")
                && !request.header("Sec-Fetch-Dest").equals("document");
        if (foreign || embedded || (request.isChange() && origin.isEmpty())) {
            throw new HttpStatusException(403, "The request did not come from a page of this console.");
        }
    }

    /** A server on another port may have set a cookie with the same name, so each one is tried. */
    private boolean hasCookie(ConsoleRequest request) {
        return request.cookies(cookieName()).stream().anyMatch(cookie::is);
    }

    /** Uses a refresh, because a redirect that started on another site would not send the Strict cookie. */
    private ConsoleResponse signIn(ConsoleRequest request) {
        String home = RandomUrlPrefix.PREFIX + "/#key=" + key.text();
        ConsoleResponse onward = request.header("Sec-Fetch-Site").equals("cross-site")
                ? ConsoleResponse.html("").with("Refresh", "0; url=" + home)
                : ConsoleResponse.empty(303).with("Location", home);
        return onward.with(
                "Set-Cookie",
                cookieName() + "=" + cookie.text() + "; Path=" + RandomUrlPrefix.PREFIX
                        + "/; HttpOnly; SameSite=Strict");
    }

    /** Includes the port, so that two consoles do not overwrite each other's cookie. */
    private String cookieName() {
        return "jolm-" + port;
    }
}
