package dev.jolm.kube.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.kube.config.KubeconfigEntry;
import dev.jolm.kube.http.ClientCertificate;
import dev.jolm.kube.http.ConnectionFailures;
import dev.jolm.kube.http.HttpCall;
import dev.jolm.kube.http.HttpTransport;
import dev.jolm.kube.http.RequestTimeout;
import dev.jolm.kube.http.ResponseBodyStream;
import dev.jolm.kube.http.ServerEndpoint;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code oidc} auth provider, the only one that kubectl still has. It renews an expired ID token. */
final class OidcAuthProvider {
    private static final String LOG_IN = "log in again";
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);
    private static final RequestTimeout TIMEOUT = new RequestTimeout(Duration.ofSeconds(30), true);

    private record Reply(int code, JsonNode json) {}

    private final KubeconfigEntry user;
    private final KubeconfigEntry config;
    private final Map<String, String> environment;

    OidcAuthProvider(KubeconfigEntry user, Map<String, String> environment) {
        KubeconfigEntry provider = user.child("auth-provider");
        if (!provider.text("name").equals("oidc")) {
            throw provider.invalid(
                    "the " + provider.text("name") + " auth plugin has been removed from kubectl, or never existed",
                    "use an exec plugin, such as gke-gcloud-auth-plugin or kubelogin");
        }
        this.user = user;
        this.config = provider.child("config");
        this.environment = environment;
        for (String field : List.of("idp-issuer-url", "client-id")) {
            if (!config.has(field)) {
                throw config.invalid(field + " is missing", LOG_IN);
            }
        }
    }

    synchronized Credential get(Optional<ClientCertificate> certificate) {
        if (Instant.now().isAfter(expiry())) {
            // kubectl may have renewed the tokens since, and a refresh token often works only once.
            ((ObjectNode) config.json()).setAll(configIn(readKubeconfig()));
        }
        if (Instant.now().isAfter(expiry())) {
            renew();
        }
        return new Credential(Credential.bearer(config.text("id-token")), certificate, expiry());
    }

    private Instant expiry() {
        if (!config.has("id-token")) {
            return Instant.MIN;
        }
        String[] parts = config.text("id-token").split("\\.", -1);
        try {
            JsonNode claims = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(parts.length == 3 ? parts[1] : "?"));
            return Instant.ofEpochSecond(claims.path("exp").asLong()).minus(CLOCK_SKEW);
        } catch (IOException | IllegalArgumentException e) {
            throw config.invalid("id-token is not a valid JWT", LOG_IN);
        }
    }

    private void renew() {
        if (!config.has("refresh-token")) {
            throw config.invalid("no valid id-token, and no refresh-token", LOG_IN);
        }
        String url = field(
                send(config.text("idp-issuer-url"), HttpCall.get("/.well-known/openid-configuration")),
                "token_endpoint");
        // The endpoint's own query, and any final slash, must be kept.
        String rest = url.replaceFirst("^[^?]*?(/*(\\?.*)?)$", "$1");
        String form = "grant_type=refresh_token&refresh_token=" + encoded("refresh-token");
        // Issuers take the client's secret either in a header or in the form.
        Reply reply = send(
                url,
                HttpCall.of("POST", rest, FORM, form)
                        .with("Authorization", HttpCall.basic(encoded("client-id"), encoded("client-secret"))));
        if (reply.code != 200) {
            String secret = config.has("client-secret") ? "&client_secret=" + encoded("client-secret") : "";
            reply = send(url, HttpCall.of("POST", rest, FORM, form + "&client_id=" + encoded("client-id") + secret));
        }
        ObjectNode tokens = Json.object().put("id-token", field(reply, "id_token"));
        if (!Json.text(reply.json.path("refresh_token")).isEmpty()) {
            tokens.set("refresh-token", reply.json.path("refresh_token"));
        }
        ((ObjectNode) config.json()).setAll(tokens);
        save(tokens);
    }

    private String encoded(String field) {
        return URLEncoder.encode(config.text(field), UTF_8);
    }

    private String field(Reply reply, String name) {
        String value = Json.text(reply.json.path(name));
        if (reply.code != 200 || value.isEmpty()) {
            throw cannotRefresh(("the issuer answered HTTP " + reply.code + " without " + name + " "
                            + Json.text(reply.json.path("error")))
                    .strip());
        }
        return value;
    }

    private Reply send(String url, HttpCall call) {
        ObjectNode server = Json.object().put("server", url);
        String authority =
                config.has("idp-certificate-authority-data") ? "certificate-authority-data" : "certificate-authority";
        server.put(authority, config.text("idp-" + authority));
        // kubectl takes this path as relative to the working directory.
        var issuer = new KubeconfigEntry(Path.of("kubeconfig"), "", config.subject(), server);
        try (var transport = new HttpTransport(ServerEndpoint.of(issuer, environment));
                var response = ResponseBodyStream.ofRequest(TIMEOUT)) {
            transport.send(call, Optional.empty(), response);
            return new Reply(response.code(), jsonOrNothing(response.readAllBytes()));
        } catch (IOException e) {
            throw cannotRefresh("cannot reach " + url + ": " + ConnectionFailures.describe(e));
        }
    }

    private static JsonNode jsonOrNothing(byte[] body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (IOException errorPage) {
            return Json.object();
        }
    }

    private InputException cannotRefresh(String cause) {
        return config.invalid("failed to refresh the token: " + cause, LOG_IN);
    }

    /** The file is replaced in one step, by one with the same owner and permissions. */
    private void save(ObjectNode tokens) {
        JsonNode kubeconfig = readKubeconfig();
        configIn(kubeconfig).setAll(tokens);
        try {
            Path file = user.file().toRealPath();
            Path next = Files.createTempFile(file.getParent(), ".kubeconfig", "");
            try {
                Files.copy(file, next, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
                // A refresh token may work only once, so it is saved even in a read-only file.
                boolean readOnly = !Files.isWritable(next) && next.toFile().setWritable(true);
                Files.writeString(next, YamlWriter.write(kubeconfig));
                if (readOnly) {
                    next.toFile().setWritable(false);
                }
                Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(next);
            }
        } catch (IOException e) {
            throw config.invalid("cannot save the new tokens", "make the file and its directory writable");
        }
    }

    private JsonNode readKubeconfig() {
        return Yaml.read(user.file()).stream()
                .<JsonNode>map(document -> document.json())
                .findFirst()
                .orElseGet(Json::object);
    }

    private ObjectNode configIn(JsonNode kubeconfig) {
        return Json.items(kubeconfig.path("users"))
                .filter(entry -> entry.path("name").asText().equals(user.name()))
                .map(entry -> entry.at("/user/auth-provider/config"))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseThrow(() -> config.invalid("has been removed", LOG_IN));
    }
}
