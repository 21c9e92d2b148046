package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jolm.model.Json;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Responds to registry authentication challenges, and caches the results so that most requests need one round trip. */
final class Authenticator {
    private static final Pattern BEARER = Pattern.compile("(?i)(?:^|,)\\s*Bearer\\b");
    private static final Pattern PARAMETER = Pattern.compile("(\\w++)\\s*+=\\s*+(?:\"([^\"]*+)\"|([^,\\s]*+))");

    /** One login's use of one repository, as in {@code repository:a/b:pull}. */
    record Access(URI origin, String scope, Login login) {}

    private final Transport transport;
    private final Cache<Access, String> authorizations = CacheBuilder.newBuilder()
            .maximumSize(256)
            .expireAfterWrite(Duration.ofMinutes(5))
            .build();

    Authenticator(Transport transport) {
        this.transport = transport;
    }

    /** Sends a request, authenticating only if it goes to the registry itself and the registry requires it. */
    Response send(Request request, Access access) {
        if (!Transport.sameOrigin(request.uri(), access.origin)) {
            return transport.send(request, access.origin);
        }
        String known = Objects.toString(authorizations.getIfPresent(access), "");
        Response response = transport.send(request.with(Request.AUTHORIZATION, known), access.origin);
        if (response.status() != 401 || !Transport.sameOrigin(response.uri(), access.origin)) {
            return response;
        }
        String fresh = answer(response.header("WWW-Authenticate"), access);
        if (fresh.isEmpty() || fresh.equals(known)) {
            return response;
        }
        authorizations.put(access, fresh);
        return transport.send(request.with(Request.AUTHORIZATION, fresh), access.origin);
    }

    private String answer(String challenge, Access access) {
        Login login = access.login;
        Matcher bearer = BEARER.matcher(challenge);
        if (!bearer.find()) {
            return login.hasPassword() ? login.basicAuthorization() : "";
        }
        if (!login.registryToken().isEmpty()) {
            return "Bearer " + login.registryToken();
        }
        Map<String, String> parameters = new HashMap<>();
        PARAMETER
                .matcher(challenge.substring(bearer.end()))
                .results()
                .forEach(found -> parameters.putIfAbsent(
                        found.group(1).toLowerCase(Locale.ROOT), Objects.toString(found.group(2), found.group(3))));
        return "Bearer " + token(parameters.getOrDefault("realm", ""), parameters.getOrDefault("service", ""), access);
    }

    private String token(String realm, String service, Access access) {
        Response response = transport.send(tokenRequest(realm, service, access), access.origin);
        if (!response.ok()) {
            throw new Refusal("the registry's token service", response, access.login);
        }
        JsonNode granted = response.json();
        return Stream.of("token", "access_token")
                .map(field -> Json.text(granted.path(field)))
                .filter(token -> !token.isEmpty())
                .findFirst()
                .orElseThrow(() -> new RegistryException(
                        "the registry's token service returned no token; contact its administrator"));
    }

    private static Request tokenRequest(String realm, String service, Access access) {
        Login login = access.login;
        String wanted = "scope=" + encode(access.scope) + (service.isEmpty() ? "" : "&service=" + encode(service));
        try {
            if (!login.identityToken().isEmpty()) {
                String form = wanted + "&grant_type=refresh_token&client_id=jolm&refresh_token="
                        + encode(login.identityToken());
                return Request.of("POST", URI.create(realm))
                        .sending("application/x-www-form-urlencoded", BodyPublishers.ofString(form));
            }
            return Request.of("GET", URI.create(realm + (realm.contains("?") ? "&" : "?") + wanted))
                    .with(Request.AUTHORIZATION, login.hasPassword() ? login.basicAuthorization() : "");
        } catch (IllegalArgumentException e) {
            throw new RegistryException(
                    "the registry returned a malformed token service URL; contact its administrator", e);
        }
    }

    private static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }
}
