package dev.jolm.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.ObjectKey;
import dev.jolm.client.catalog.PackageSummary;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.console.http.RandomUrlPrefix;
import java.net.URLEncoder;
import java.util.stream.Stream;

/** A URL within the console. Names are untrusted, so each part is encoded. */
public record ConsoleLink(String href) {
    public static final ConsoleLink HUB = to("");
    public static final ConsoleLink INSTALLED = to("installed");
    public static final ConsoleLink CATALOGS = to("catalogs");

    public static ConsoleLink to(String... segments) {
        return new ConsoleLink(RandomUrlPrefix.PREFIX
                + Stream.of(segments).map(segment -> "/" + encode(segment)).collect(joining()));
    }

    public static ConsoleLink toPackage(PackageSummary found) {
        return toPackage(
                new ObjectKey(found.namespace(), found.name()), found.catalog().toString());
    }

    /** The key's namespace is the one in which the package is visible. */
    public static ConsoleLink toPackage(ObjectKey name, String catalog) {
        return to("packages", name.namespace(), name.name()).with("catalog", catalog);
    }

    public static ConsoleLink toOperator(ObjectKey name) {
        return to("installed", name.namespace(), name.name());
    }

    public static ConsoleLink toOperator(InstalledOperatorStatus operator) {
        return toOperator(new ObjectKey(operator.namespace(), operator.name()));
    }

    /** Appends a path segment and keeps the query. */
    public ConsoleLink then(String segment) {
        int query = href.contains("?") ? href.indexOf('?') : href.length();
        return new ConsoleLink(href.substring(0, query) + "/" + encode(segment) + href.substring(query));
    }

    /** Omits the parameter if the value is empty. */
    public ConsoleLink with(String name, String value) {
        return value.isEmpty()
                ? this
                : new ConsoleLink(href + (href.contains("?") ? "&" : "?") + name + "=" + encode(value));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
