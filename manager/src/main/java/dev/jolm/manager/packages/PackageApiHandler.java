package dev.jolm.manager.packages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.packages.auth.DelegatingAuthenticator;
import dev.jolm.manager.packages.auth.DelegatingAuthorizer;
import dev.jolm.manager.packages.auth.ResourceAttributes;
import dev.jolm.manager.packages.auth.UserInfo;
import dev.jolm.net.http.EmbeddedHttpServer;
import dev.jolm.net.http.HttpServerExchange;
import dev.jolm.net.http.HttpStatusException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Authenticates, authorizes and routes package API requests, and limits their concurrency. */
final class PackageApiHandler implements EmbeddedHttpServer.RequestHandler {
    private static final String GROUP = PackageManifest.TYPE.gvk().group();
    private static final String PLURAL = PackageManifest.TYPE.plural();

    private static final Logger LOG = LoggerFactory.getLogger(PackageApiHandler.class);
    private static final Pattern PATH = Pattern.compile(Pattern.quote(DiscoveryDocuments.ROOT)
            + "(?:/namespaces/([^/]+))?/" + PLURAL + "(?:/([^/]+)(?:/([^/]+))?)?/?");
    private static final Set<String> PROBES = Set.of("/healthz", "/livez", "/readyz");
    private static final int MAX_READS_IN_FLIGHT = 16;
    private static final int MAX_POSTS_IN_FLIGHT = 4;
    private static final int MAX_QUERY_LENGTH = 16 << 10;
    private static final Duration QUEUE_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(60);
    private static final Map<Integer, String> STATUS_REASONS = Map.ofEntries(
            Map.entry(400, "BadRequest"),
            Map.entry(401, "Unauthorized"),
            Map.entry(403, "Forbidden"),
            Map.entry(404, "NotFound"),
            Map.entry(405, "MethodNotAllowed"),
            Map.entry(406, "NotAcceptable"),
            Map.entry(409, "Conflict"),
            Map.entry(413, "RequestEntityTooLarge"),
            Map.entry(415, "UnsupportedMediaType"),
            Map.entry(422, "Invalid"),
            Map.entry(429, "TooManyRequests"),
            Map.entry(503, "ServiceUnavailable"),
            Map.entry(504, "Timeout"));

    private final DelegatingAuthenticator authenticator;
    private final DelegatingAuthorizer authorizer;
    private final PackageManifestEndpoint packages;
    private final Map<String, PostSubresourceHandler> subresources;
    private final DiscoveryDocuments discovery;
    private final ManagerMetrics metrics;
    private final ConcurrentRequestLimiter reads = new ConcurrentRequestLimiter(MAX_READS_IN_FLIGHT, QUEUE_TIMEOUT);
    private final ConcurrentRequestLimiter posts = new ConcurrentRequestLimiter(MAX_POSTS_IN_FLIGHT, QUEUE_TIMEOUT);

    PackageApiHandler(
            DelegatingAuthenticator authenticator,
            DelegatingAuthorizer authorizer,
            PackageManifestEndpoint packages,
            List<PostSubresourceHandler> subresources,
            ManagerMetrics metrics) {
        this.metrics = metrics;
        this.authenticator = authenticator;
        this.authorizer = authorizer;
        this.packages = packages;
        this.subresources =
                subresources.stream().collect(Collectors.toMap(PostSubresourceHandler::name, Function.identity()));
        this.discovery = new DiscoveryDocuments(
                subresources.stream().map(PostSubresourceHandler::name).toList());
    }

    @Override
    public void handle(HttpServerExchange exchange) throws IOException, InterruptedException {
        exchange.responseHeaders().put("Cache-Control", "no-cache, private").put("X-Content-Type-Options", "nosniff");
        try {
            route(exchange);
        } catch (InputException e) {
            throw new HttpStatusException(400, String.valueOf(e.getMessage()));
        } catch (ApiException | UncheckedIOException e) {
            LOG.debug("Cannot serve {} right now", UntrustedTextFormatter.oneLine(exchange.path()), e);
            throw new HttpStatusException(503, "the package API is temporarily unavailable: " + e.getMessage());
        }
    }

    /** Replies with a Kubernetes {@code Status}. */
    @Override
    public void handleError(HttpServerExchange exchange, HttpStatusException error) throws IOException {
        if (error.status() == 429 || error.status() == 503) {
            exchange.responseHeaders().put("Retry-After", "1");
        }
        ObjectNode status = Json.object().put("kind", "Status").put("apiVersion", "v1");
        status.putObject("metadata");
        status.put("status", "Failure")
                .put("message", error.getMessage())
                .put("reason", STATUS_REASONS.getOrDefault(error.status(), "InternalError"))
                .put("code", error.status());
        exchange.replyJson(error.status(), status);
    }

    private void route(HttpServerExchange exchange) throws IOException, InterruptedException {
        if (PROBES.contains(exchange.path())) {
            exchange.replyText(200, "ok");
            return;
        }
        if (!authenticator.hasSynced()) {
            throw new HttpStatusException(503, "the package API is starting");
        }
        UserInfo user = authenticator
                .identify(exchange.clientCertificates(), exchange.headers())
                .orElseThrow(() -> new HttpStatusException(401, "Unauthorized"));
        exchange.extendDeadline(REPLY_TIMEOUT);
        if (exchange.rawQuery().length() > MAX_QUERY_LENGTH) {
            throw new HttpStatusException(
                    400, "the query is longer than the limit of " + MAX_QUERY_LENGTH + " characters");
        }
        Matcher path = PATH.matcher(exchange.path());
        if (!path.matches()) {
            getNonResourceUrl(exchange, user);
            return;
        }
        var key = new ObjectKey(Objects.toString(path.group(1), ""), Objects.toString(path.group(2), ""));
        String subresource = Objects.toString(path.group(3), "");
        PostSubresourceHandler posted = subresources.get(subresource);
        boolean exists =
                subresource.isEmpty() || PackageManifestEndpoint.SUBRESOURCES.contains(subresource) || posted != null;
        if (!exists || (key.namespace().isEmpty() && !key.name().isEmpty())) {
            throw notFound();
        }
        if (posted == null) {
            read(exchange, user, key, subresource);
        } else {
            post(exchange, user, key, posted);
        }
    }

    /** Never throttled, because the API server marks an API as unavailable when its discovery fails. */
    private void getNonResourceUrl(HttpServerExchange exchange, UserInfo user) throws IOException {
        requireMethod(exchange, "GET");
        authorizer.requireGet(user, exchange.path());
        if (exchange.path().equals("/metrics")) {
            exchange.reply(200, ManagerMetrics.CONTENT_TYPE, metrics.scrape().getBytes(UTF_8));
            return;
        }
        DiscoveryDocuments.Document document =
                discovery.at(exchange.path(), exchange.header("Accept")).orElseThrow(PackageApiHandler::notFound);
        exchange.reply(200, document.contentType(), Json.MAPPER.writeValueAsBytes(document.content()));
    }

    private void read(HttpServerExchange exchange, UserInfo user, ObjectKey key, String subresource)
            throws IOException, InterruptedException {
        requireMethod(exchange, "GET");
        if (Set.of("true", "1").contains(exchange.parameter("watch"))) {
            throw new HttpStatusException(
                    405, "watch is not supported on resources of kind \"" + PackageManifestEndpoint.RESOURCE + "\"");
        }
        boolean list = key.name().isEmpty();
        ResourceAttributes action = list
                ? ResourceAttributes.on(
                        "list",
                        PackageManifest.TYPE,
                        new ObjectKey(
                                key.namespace(), SelectorQueryParser.selectedName(exchange.parameter("fieldSelector"))))
                : new ResourceAttributes(
                        "get", GROUP, subresource.isEmpty() ? PLURAL : PLURAL + "/" + subresource, key);
        if (!authorizer.allows(user, action)) {
            throw action.forbiddenFor(user);
        }
        limited(
                reads,
                key.namespace(),
                exchange,
                list
                        ? admitted -> packages.list(admitted, key.namespace())
                        : admitted -> packages.get(admitted, key, subresource));
    }

    private void post(HttpServerExchange exchange, UserInfo user, ObjectKey key, PostSubresourceHandler posted)
            throws IOException, InterruptedException {
        requireMethod(exchange, "POST");
        var call = new PostSubresourceHandler.Call(
                user, key, jsonBody(exchange), action -> authorizer.allows(user, action));
        posted.authorize(call);
        limited(posts, key.namespace(), exchange, admitted -> admitted.replyJson(200, posted.post(call)));
    }

    private static JsonNode jsonBody(HttpServerExchange exchange) {
        String type = exchange.header("Content-Type");
        if (!type.isEmpty() && !type.startsWith(HttpServerExchange.JSON)) {
            throw new HttpStatusException(415, "the body must be " + HttpServerExchange.JSON);
        }
        JsonNode body = Json.parse(exchange.body());
        if (!body.isObject()) {
            throw new HttpStatusException(400, "the body must be a JSON object");
        }
        return body;
    }

    private static void limited(
            ConcurrentRequestLimiter limiter,
            String namespace,
            HttpServerExchange exchange,
            EmbeddedHttpServer.RequestHandler work)
            throws IOException, InterruptedException {
        limiter.acquire(namespace);
        try {
            work.handle(exchange);
        } finally {
            limiter.release(namespace);
        }
    }

    private static void requireMethod(HttpServerExchange exchange, String allowed) {
        if (!exchange.method().equals(allowed)) {
            exchange.responseHeaders().put("Allow", allowed);
            throw new HttpStatusException(
                    405,
                    "only " + allowed + " is allowed here; packages come from CatalogSources, so edit those instead");
        }
    }

    private static HttpStatusException notFound() {
        return new HttpStatusException(404, "the server could not find the requested resource");
    }
}
