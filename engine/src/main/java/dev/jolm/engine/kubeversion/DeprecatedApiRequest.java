package dev.jolm.engine.kubeversion;

import dev.jolm.api.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A deprecated resource that some client has requested since the API server started. */
public record DeprecatedApiRequest(String group, String version, String resource, Version removedIn) {
    private static final String METRIC = "apiserver_requested_deprecated_apis{";
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

    /** Reads the API server's {@code /metrics}. Leaves out the APIs whose removal is not planned. */
    public static List<DeprecatedApiRequest> in(String metrics) {
        return metrics.lines()
                .filter(line -> line.startsWith(METRIC))
                .flatMap(line -> parse(line).stream())
                .distinct()
                .toList();
    }

    private static Optional<DeprecatedApiRequest> parse(String line) {
        Map<String, String> labels = new HashMap<>();
        LABEL.matcher(line).results().forEach(label -> labels.put(label.group(1), label.group(2)));
        return Version.tolerant(labels.getOrDefault("removed_release", ""))
                .map(release -> new DeprecatedApiRequest(
                        labels.getOrDefault("group", ""),
                        labels.getOrDefault("version", ""),
                        labels.getOrDefault("resource", ""),
                        release));
    }

    /** As kubectl names it, such as {@code flowschemas.v1beta3.flowcontrol.apiserver.k8s.io}. */
    public String describe() {
        return resource + "." + version + (group.isEmpty() ? "" : "." + group);
    }
}
