package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.io.ByteSource;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The part of a {@code WWW-Authenticate} header that names a token service. */
record BearerChallenge(String realm, String service, List<String> scopes) {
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
        return Optional.of(new BearerChallenge(
                parameters.getOrDefault("realm", ""),
                parameters.getOrDefault("service", ""),
                Splitter.on(' ').omitEmptyStrings().splitToList(parameters.getOrDefault("scope", ""))));
    }

    /** The same challenge, asking for these scopes too, which spaces separate. */
    BearerChallenge including(String scope) {
        return new BearerChallenge(
                realm,
                service,
                Stream.concat(scopes.stream(), Stream.of(scope.split(" ")))
                        .distinct()
                        .toList());
    }

    /** A form has all scopes in one field, and a query has a parameter for each. */
    RegistryRequest tokenRequest(RegistryLogin login) {
        boolean posting = !login.identityToken().isEmpty();
        String wanted =
                scopes.stream().map(BearerChallenge::encode).collect(joining(posting ? "+" : "&scope=", "scope=", ""))
                        + (service.isEmpty() ? "" : "&service=" + encode(service));
        try {
            if (posting) {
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
