package dev.jolm.kube.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and merges kubeconfigs as kubectl does. The first file that defines a name, or a current context, wins. */
public final class KubeconfigLoader {
    private static final String CHECK = "check it with \"kubectl config view\"";

    private record Key(String kind, String name) {}

    private final ClientEnvironment environment;
    private final String source;
    private final Map<Key, KubeconfigEntry> entries = new HashMap<>();
    private String currentContext = "";

    private KubeconfigLoader(List<Path> files, ClientEnvironment environment) {
        this.environment = environment;
        this.source = files.stream().map(Path::toString).collect(joining(", "));
    }

    public static KubeconfigContext load(@Nullable Path file, @Nullable String context, ClientEnvironment environment) {
        List<Path> files = file == null ? defaultFiles(environment) : List.of(file);
        var loader = new KubeconfigLoader(files, environment);
        files.stream().filter(next -> file != null || !Files.notExists(next)).forEach(loader::merge);
        return loader.select(context == null || context.isEmpty() ? loader.currentContext : context);
    }

    private static List<Path> defaultFiles(ClientEnvironment environment) {
        String list = environment.variable("KUBECONFIG");
        if (list.isEmpty()) {
            // Java's user.home ignores HOME.
            String home = environment.variables().getOrDefault("HOME", System.getProperty("user.home"));
            return List.of(Path.of(home, ".kube", "config"));
        }
        return Stream.of(list.split(File.pathSeparator))
                .filter(name -> !name.isEmpty())
                .map(Path::of)
                .distinct()
                .toList();
    }

    private void merge(Path file) {
        List<YamlDocument> documents = Yaml.read(file);
        if (documents.isEmpty()) {
            return;
        }
        var config =
                new KubeconfigEntry(file, "", file.toString(), documents.get(0).json());
        if (!config.isPresent() || !Set.of("", "Config").contains(config.text("kind"))) {
            throw config.invalid("not a valid kubeconfig", CHECK);
        }
        if (currentContext.isEmpty()) {
            currentContext = config.text("current-context");
        }
        List.of("cluster", "user", "context").forEach(kind -> mergeList(config, kind));
    }

    private void mergeList(KubeconfigEntry config, String kind) {
        JsonNode list = config.json().path(kind + "s");
        if (config.json().hasNonNull(kind + "s") && !list.isArray()) {
            throw config.invalid("not a valid kubeconfig, as " + kind + "s is not a list", CHECK);
        }
        Set<String> names = new HashSet<>();
        for (JsonNode item : list) {
            String name = Json.text(item.path("name"));
            String subject = kind + " \"" + name + "\" in " + config.file();
            if (!names.add(name)) {
                throw config.invalid("duplicate name \"" + name + "\" in " + kind + "s", "remove or rename one");
            }
            entries.putIfAbsent(
                    new Key(kind, name), new KubeconfigEntry(config.file(), name, subject, item.path(kind)));
        }
    }

    private KubeconfigContext select(String name) {
        if (!name.isEmpty() && !entries.containsKey(new Key("context", name))) {
            throw new InputException(
                    source + " has no context \"" + name + "\"",
                    "list the contexts with \"kubectl config get-contexts\"");
        }
        KubeconfigEntry context = entry("context", name);
        KubeconfigEntry cluster = entry("cluster", context.text("cluster"));
        String namespace = context.has("namespace") ? context.text("namespace") : defaultNamespace();
        if (cluster.has("server")) {
            return new KubeconfigContext(cluster, entry("user", context.text("user")), namespace);
        }
        if (context.has("cluster")) {
            throw cluster.invalid("no server is defined", CHECK);
        }
        if (environment.isPod()) {
            return inCluster(namespace);
        }
        throw new InputException(
                "no cluster is configured in " + source, "pass --kubeconfig or --context, or set KUBECONFIG");
    }

    /** An entry that no file defines has no fields. */
    private KubeconfigEntry entry(String kind, String name) {
        String subject = kind + " \"" + name + "\" in " + source;
        return entries.getOrDefault(
                new Key(kind, name), new KubeconfigEntry(Path.of(""), name, subject, MissingNode.getInstance()));
    }

    private String defaultNamespace() {
        if (!environment.isPod()) {
            return "default";
        }
        String namespace = environment.variable("POD_NAMESPACE");
        if (namespace.isEmpty() && Files.exists(environment.serviceAccount().resolve("namespace"))) {
            namespace = podEntry(Json.object().put("namespace", "namespace"))
                    .read("namespace")
                    .strip();
        }
        return namespace.isEmpty() ? "default" : namespace;
    }

    private KubeconfigContext inCluster(String namespace) {
        String host = environment.variable("KUBERNETES_SERVICE_HOST");
        String server = "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + environment.variable("KUBERNETES_SERVICE_PORT");
        boolean hasAuthority = Files.exists(environment.serviceAccount().resolve("ca.crt"));
        return new KubeconfigContext(
                podEntry(
                        Json.object().put("server", server).put("certificate-authority", hasAuthority ? "ca.crt" : "")),
                podEntry(Json.object().put("tokenFile", "token")),
                namespace);
    }

    private KubeconfigEntry podEntry(JsonNode fields) {
        return new KubeconfigEntry(
                environment.serviceAccount().resolve("token"), "", "the pod's ServiceAccount", fields);
    }
}
