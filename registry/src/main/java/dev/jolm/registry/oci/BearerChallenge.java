package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of a {@code WWW-Authenticate} header that names a token service. */
record BearerChallenge(String realm, String service) {
    private static final Pattern BEARER = Pattern.compile("(?i)(?:^|,)\\s*Bearer\\b");
    private static final Pattern PARAMETER = Pattern.compile("(?<!\\w)(\\w++)\\s*+=\\s*+(?:\"([^\"]*+)\"|([^,\\s]*+))");

    /** Empty if the header offers only other schemes. */
    static Optional<BearerChallenge> parse(String header) {
        Matcher bearer = BEARER.matcher(header);
        if (!bearer.find()) {
            return Optional.empty();
        }
        Map<String, String> parameters = new HashMap<>();
        PARAMETER
                .matcher(header.substring(bearer.end()))
                .results()
                .forEach(found -> parameters.putIfAbsent(
                        found.group(1).toLowerCase(Locale.ROOT), Objects.toString(found.group(2), found.group(3))));
        return Optional.of(
                new BearerChallenge(parameters.getOrDefault("realm", ""), parameters.getOrDefault("service", "")));
    }

    RegistryRequest tokenRequest(String scope, RegistryLogin login) {
        String wanted = "scope=" + encode(scope) + (service.isEmpty() ? "" : "&service=" + encode(service));
        try {
            if (!login.identityToken().isEmpty()) {
                String form = wanted + "&grant_type=refresh_token&client_id=jolm&refresh_token="
                        + encode(login.identityToken());
                return RegistryRequest.of("POST", URI.create(realm))
                        .sending("application/x-www-form-urlencoded", ByteSource.wrap(form.getBytes(UTF_8)));
            }
            return RegistryRequest.of("GET", URI.create(realm + (realm.contains("?") ? "&" : "?") + wanted))
                    .with(RegistryRequest.AUTHORIZATION, login.hasPassword() ? login.basicAuthorization() : "");
        } catch (IllegalArgumentException e) {
            throw new RegistryException(
                    "the registry returned a malformed token service URL; contact its administrator", e);
        }
    }

    private static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }
}
