package dev.jolm.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Uses a console over HTTP, as its script would. */
public final class Visitor {
    private static final Pattern LINK = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/\\?token=\\w+");

    private final HttpClient client =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    private final URI link;
    private final String key;
    private final String prefix;

    /** Opens the link in what a command has printed. */
    public Visitor(String printed) {
        link = URI.create(
                LINK.matcher(printed).results().findFirst().orElseThrow().group());
        String[] home = send(HttpRequest.newBuilder(link), BodyHandlers.ofString())
                .headers()
                .firstValue("Location")
                .orElseThrow()
                .split("/#key=", -1);
        prefix = home[0];
        key = home[1];
    }

    /** Asserts that it is served. */
    public Document get(String path) {
        HttpResponse<String> page = fetch(path);
        assertThat(page.statusCode()).as(page.body()).isEqualTo(200);
        return Jsoup.parse(page.body());
    }

    HttpResponse<String> fetch(String path) {
        return send(HttpRequest.newBuilder(address(path)), BodyHandlers.ofString());
    }

    Stream<String> events(String path) {
        return send(HttpRequest.newBuilder(address(path)), BodyHandlers.ofLines())
                .body();
    }

    HttpResponse<String> post(String path, Map<String, String> form) {
        String body = form.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("&"));
        return send(
                HttpRequest.newBuilder(address(path))
                        .header("Origin", "http://" + link.getAuthority())
                        .header("X-Jolm-Key", key)
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(body)),
                BodyHandlers.ofString());
    }

    /** Presses the button of a review, and returns how the change ended. */
    public String confirm(Document review) {
        String task = review.expectFirst("#confirm").attr("hx-post");
        assertThat(post(task, Map.of()).statusCode()).isEqualTo(204);
        return await().atMost(Duration.ofMinutes(2))
                .until(() -> get(task).select("#outcome").text(), said -> !said.isEmpty());
    }

    private <T> HttpResponse<T> send(HttpRequest.Builder request, BodyHandler<T> body) {
        return client.sendAsync(request.build(), body).join();
    }

    /** A path from a page has the prefix already. */
    private URI address(String path) {
        return link.resolve(path.startsWith(prefix) ? path : prefix + path);
    }
}
