package dev.jolm.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jolm.admin.find.OperatorState;
import dev.jolm.admin.find.PackageSummary;
import dev.jolm.console.http.SecretPath;
import dev.jolm.model.Key;
import java.net.URLEncoder;
import java.util.stream.Stream;

/** An address within the console. Names come from strangers, so each part is encoded. */
public record Link(String href) {
    public static final Link HUB = to("");
    public static final Link INSTALLED = to("installed");
    public static final Link CATALOGS = to("catalogs");

    public static Link to(String... segments) {
        return new Link(SecretPath.PREFIX
                + Stream.of(segments).map(segment -> "/" + encode(segment)).collect(joining()));
    }

    public static Link toPackage(PackageSummary found) {
        return toPackage(
                new Key(found.namespace(), found.name()), found.catalog().toString());
    }

    /** The key has the namespace through which the package is seen. */
    public static Link toPackage(Key name, String catalog) {
        return to("packages", name.namespace(), name.name()).with("catalog", catalog);
    }

    public static Link toOperator(Key name) {
        return to("installed", name.namespace(), name.name());
    }

    public static Link toOperator(OperatorState operator) {
        return toOperator(new Key(operator.namespace(), operator.name()));
    }

    /** One step deeper, with the same query. */
    public Link then(String segment) {
        int query = href.contains("?") ? href.indexOf('?') : href.length();
        return new Link(href.substring(0, query) + "/" + encode(segment) + href.substring(query));
    }

    /** An empty value is left out. */
    public Link with(String name, String value) {
        return value.isEmpty() ? this : new Link(href + (href.contains("?") ? "&" : "?") + name + "=" + encode(value));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
