package dev.jolm.registry.oci;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Responds to registry authentication challenges, and caches the results so that most requests need one round trip. */
final class RegistryAuthenticator {

    /** A registry chooses the size of its tokens, so the cache is bounded by size. */
    private static final int CACHED_CHARS = 1 << 20;

    private static final int CHARS_PER_ENTRY = 2 << 10;

    /** One login's use of one repository, as in {@code repository:a/b:pull}. */
    record Access(URI origin, String scope, RegistryLogin login) {}

    private final RetryingTransport transport;
    private final Cache<Access, String> authorizations = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_CHARS)
            .weigher((Access access, String authorization) -> CHARS_PER_ENTRY + authorization.length())
            .expireAfterWrite(Duration.ofMinutes(5))
            .build();

    RegistryAuthenticator(RetryingTransport transport) {
        this.transport = transport;
    }

    /** Sends a request, authenticating only if it goes to the registry itself and the registry requires it. */
    RegistryResponse send(RegistryRequest request, Access access) {
        if (!RetryingTransport.sameOrigin(request.uri(), access.origin)) {
            return transport.send(request, access.origin);
        }
        String known = Objects.toString(authorizations.getIfPresent(access), "");
        RegistryResponse response = transport.send(request.with(RegistryRequest.AUTHORIZATION, known), access.origin);
        if (response.status() != 401 || !RetryingTransport.sameOrigin(response.uri(), access.origin)) {
            return response;
        }
        String fresh = answer(response.header("WWW-Authenticate"), access);
        if (fresh.isEmpty() || fresh.equals(known)) {
            return response;
        }
        authorizations.put(access, fresh);
        return transport.send(request.with(RegistryRequest.AUTHORIZATION, fresh), access.origin);
    }

    private String answer(String challenge, Access access) {
        RegistryLogin login = access.login;
        Optional<BearerChallenge> bearer = BearerChallenge.parse(challenge);
        if (bearer.isEmpty()) {
            return login.hasPassword() ? login.basicAuthorization() : "";
        }
        if (!login.registryToken().isEmpty()) {
            return "Bearer " + login.registryToken();
        }
        return "Bearer " + token(bearer.get(), access);
    }

    private String token(BearerChallenge challenge, Access access) {
        RegistryResponse response = transport.send(challenge.tokenRequest(access.scope, access.login), access.origin);
        if (!response.ok()) {
            throw new RegistryStatusException("the registry's token service", response, access.login);
        }
        JsonNode granted = response.json();
        return Stream.of("token", "access_token")
                .map(field -> Json.text(granted.path(field)))
                .filter(token -> !token.isEmpty())
                .findFirst()
                .orElseThrow(() -> new RegistryException(
                        "the registry's token service returned no token; contact its administrator"));
    }
}
