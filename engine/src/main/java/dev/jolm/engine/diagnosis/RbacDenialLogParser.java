package dev.jolm.engine.diagnosis;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds RBAC denials in a log. Almost every client logs the API server's message, often with extra quoting. Logs are
 * untrusted, so the syntax of each extracted part is validated.
 */
final class RbacDenialLogParser {
    private static final int MAX_DENIALS = 20;
    private static final int MAX_LINE_LENGTH = 8192;
    private static final String LABEL = "[a-z0-9][-a-z0-9]{0,62}";
    private static final String DOMAIN = "[a-z0-9][-a-z0-9.]{0,252}";
    private static final String OBJECT = "[-\\w.:]{1,253}";
    private static final Pattern QUOTE = Pattern.compile("\\\\{1,15}(?:\"|u0022)|&quot;|&#34;");
    private static final Pattern SENTENCE =
            Pattern.compile("(?:\"(?<name>" + OBJECT + ")\" is forbidden: )?User \"(?<user>[^\"]{1,400})\" cannot "
                    + "(?<verb>get|list|watch|create|update|patch|delete|deletecollection) resource \"(?<resource>"
                    + LABEL + "(?:/" + LABEL + ")?)\" "
                    + "in API group \"(?<group>(?:" + DOMAIN + ")?)\" (?:in the namespace \"(?<namespace>" + LABEL
                    + ")\"|at the cluster scope)");

    /** fabric8 logs only the URL when a WebSocket handshake is rejected. */
    private static final Pattern REQUEST =
            Pattern.compile("Failure executing: (?<method>GET|POST|PUT|PATCH|DELETE) at: https://[^/\\s]{1,300}"
                    + "/(?:api|apis/(?<group>" + DOMAIN + "))/v\\w{1,20}(?:/namespaces/(?<namespace>" + LABEL
                    + "))?/(?<resource>" + LABEL + ")"
                    + "(?:/(?<name>" + OBJECT + ")(?<subresource>/" + LABEL
                    + ")?)?(?<query>\\?\\S*)?\\. Message: Forbidden");

    private RbacDenialLogParser() {}

    /** The latest denials for the pod's own ServiceAccount, each with its log line. */
    static Map<RbacDenial, String> read(String log, Resource pod) {
        String accountName = pod.text("/spec/serviceAccountName");
        var account = new ObjectKey(pod.namespace(), accountName.isEmpty() ? "default" : accountName);
        List<String> lines = log.lines().toList();
        Map<RbacDenial, String> found = new LinkedHashMap<>();
        for (int i = lines.size() - 1; i >= 0 && found.size() < MAX_DENIALS; i--) {
            String line = UntrustedTextFormatter.shorten(lines.get(i), MAX_LINE_LENGTH);
            String plain = QUOTE.matcher(line).replaceAll("\"");
            (plain.contains("User \"") ? sentences(plain, account) : requests(plain, account))
                    .stream().limit(MAX_DENIALS - found.size()).forEach(denial -> found.putIfAbsent(denial, line));
        }
        return found;
    }

    private static List<RbacDenial> sentences(String line, ObjectKey account) {
        List<RbacDenial> denials = new ArrayList<>();
        for (Matcher said = SENTENCE.matcher(line); said.find(); ) {
            if (said.group("user").equals(RbacDenial.user(account))) {
                var denial = new RbacDenial(
                        account,
                        said.group("verb"),
                        said.group("group"),
                        said.group("resource"),
                        part(said, "name"),
                        part(said, "namespace"));
                denials.add(denial);
                if (denial.verb().equals("list") && (line.contains("reflector") || line.contains("Failed to watch"))) {
                    // A reflector watches after it lists, so the watch would be denied next.
                    denials.add(denial.withVerb("watch"));
                }
            }
        }
        return denials;
    }

    private static List<RbacDenial> requests(String line, ObjectKey account) {
        Matcher url = REQUEST.matcher(line);
        return url.find()
                ? List.of(new RbacDenial(
                        account,
                        verb(url),
                        part(url, "group"),
                        url.group("resource") + part(url, "subresource"),
                        part(url, "name"),
                        part(url, "namespace")))
                : List.of();
    }

    private static String verb(Matcher url) {
        boolean one = !part(url, "name").isEmpty();
        return switch (url.group("method")) {
            case "POST" -> "create";
            case "PUT" -> "update";
            case "PATCH" -> "patch";
            case "DELETE" -> one ? "delete" : "deletecollection";
            default -> part(url, "query").contains("watch=true") ? "watch" : one ? "get" : "list";
        };
    }

    private static String part(Matcher found, String name) {
        return Objects.toString(found.group(name), "");
    }
}
