package dev.jolm.registry.oci;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Responds to registry authentication challenges, and caches the results so that most requests need one round trip. */
final class RegistryAuthenticator {

    /** A registry chooses the size of its tokens, so the cache is bounded by size. */
    private static final int CACHED_CHARS = 1 << 20;

    private static final int CHARS_PER_ENTRY = 2 << 10;

    /** For one request, over all the hosts that it is redirected to. */
    private static final int MAX_CHALLENGES = 4;

    /** One login's use of one repository, as in {@code repository:a/b:pull}. */
    record Access(URI origin, String scope, RegistryLogin login) {}

    /** @param server the scheme, host and port of the registry, or of a host that it redirects to */
    private record Key(Access access, String server) {}

    private final RetryingTransport transport;
    private final Cache<Key, String> authorizations = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_CHARS)
            .weigher((Key key, String authorization) -> CHARS_PER_ENTRY + authorization.length())
            .expireAfterWrite(Duration.ofMinutes(5))
            .build();

    RegistryAuthenticator(RetryingTransport transport) {
        this.transport = transport;
    }

    /** Sends a request, and answers the challenge of each host on its way once. Only the registry itself gets the login. */
    RegistryResponse send(RegistryRequest request, Access access) {
        Map<Key, String> answered = new HashMap<>();
        while (true) {
            Map<Key, String> sent = new HashMap<>(answered);
            RegistryResponse response =
                    transport.send(request, access.origin, uri -> sent.computeIfAbsent(key(access, uri), this::cached));
            Key challenger = key(access, response.uri());
            if (response.status() != 401 || answered.containsKey(challenger) || answered.size() == MAX_CHALLENGES) {
                return response;
            }
            String fresh = answer(response, access);
            if (fresh.isEmpty() || fresh.equals(sent.get(challenger))) {
                return response;
            }
            answered.put(challenger, fresh);
            authorizations.put(challenger, fresh);
        }
    }

    private static Key key(Access access, URI uri) {
        return new Key(access, uri.getScheme() + "://" + uri.getHost() + ":" + RegistryHttpClient.port(uri));
    }

    private String cached(Key key) {
        return Objects.toString(authorizations.getIfPresent(key), "");
    }

    private String answer(RegistryResponse refusal, Access access) {
        Optional<BearerChallenge> bearer = BearerChallenge.parse(refusal.header("WWW-Authenticate"));
        if (!RetryingTransport.sameOrigin(refusal.uri(), access.origin)) {
            return bearer.map(challenge -> answerAnonymously(challenge, refusal.uri(), access))
                    .orElse("");
        }
        RegistryLogin login = access.login;
        if (bearer.isEmpty()) {
            return login.hasPassword() ? login.basicAuthorization() : "";
        }
        if (!login.registryToken().isEmpty()) {
            return "Bearer " + login.registryToken();
        }
        RegistryResponse response =
                transport.send(bearer.get().including(access.scope).tokenRequest(login), access.origin);
        if (!response.ok()) {
            throw new RegistryStatusException("the registry's token service", response, login);
        }
        return "Bearer " + token(response);
    }

    /** The repository may have another name at this host, so the host's own scope replaces ours. */
    private String answerAnonymously(BearerChallenge challenge, URI host, Access access) {
        BearerChallenge scoped = challenge.scopes().isEmpty() ? challenge.including(access.scope) : challenge;
        RegistryResponse response = transport.send(scoped.tokenRequest(RegistryLogin.ANONYMOUS), access.origin);
        if (!response.ok()) {
            throw RegistryStatusException.afterRedirect(host, "whose token service", response);
        }
        return "Bearer " + token(response);
    }

    private static String token(RegistryResponse response) {
        JsonNode granted = response.json();
        return Stream.of("token", "access_token")
                .map(field -> Json.text(granted.path(field)))
                .filter(token -> !token.isEmpty())
                .findFirst()
                .orElseThrow(() -> new RegistryException(
                        "the registry's token service returned no token; contact its administrator"));
    }
}
