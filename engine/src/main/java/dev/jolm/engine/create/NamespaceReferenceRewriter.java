package dev.jolm.engine.create;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.render.DeploymentRenderer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Frees manifests from the namespace that they were written for, because the administrator chooses another. */
final class NamespaceReferenceRewriter {
    private static final String VARIABLE = "OPERATOR_POD_NAMESPACE";
    private static final Pattern NAMES_A_NAMESPACE = Pattern.compile("(?i)namespace|(?<![a-z])ns(?![a-z])");

    private final SourceObjects source;
    private final String namespace;
    private final Pattern anywhere;
    private final Pattern inAddress;
    private final boolean unambiguous;
    private boolean hardCoded;

    /** @param unambiguous whether the name cannot mean anything but the namespace */
    NamespaceReferenceRewriter(SourceObjects source, String namespace, boolean unambiguous) {
        this.source = source;
        this.namespace = namespace;
        this.unambiguous = unambiguous;
        String name = Pattern.quote(namespace);
        anywhere = ManifestTrees.word(namespace);
        inAddress = Pattern.compile("(?<=\\.)" + name + "(?=\\.svc|:\\d|$)|(?<=serviceaccount:)" + name + "(?=:)");
    }

    /** The namespace that most Deployments are in, or else the one that bindings expect their ServiceAccounts in. */
    static String namespaceOf(List<KubeObject> deployments, SourceObjects source) {
        Set<String> accounts = deployments.stream()
                .map(deployment ->
                        DeploymentRenderer.serviceAccountName(deployment.json().at(ManifestTrees.POD)))
                .collect(toSet());
        return commonest(deployments.stream().map(KubeObject::namespace))
                .or(() -> commonest(source.all().stream()
                        .flatMap(binding -> Json.items(binding.json().path("subjects")))
                        .filter(subject ->
                                accounts.contains(subject.path("name").asText()))
                        .map(subject -> Json.text(subject.path("namespace")))))
                .or(() -> commonest(
                        source.of(BuiltInTypes.SERVICE_ACCOUNT).stream().map(KubeObject::namespace)))
                .orElse("");
    }

    private static Optional<String> commonest(Stream<String> names) {
        return names
                .filter(name -> !name.isEmpty())
                .collect(groupingBy(name -> name, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** Whether the bundle works only in the source's namespace. */
    boolean isHardCoded() {
        return hardCoded;
    }

    void apply(List<KubeObject> deployments) {
        if (namespace.isEmpty()) {
            return;
        }
        for (KubeObject deployment : deployments) {
            ManifestTrees.containers(deployment).forEach(container -> rewrite(container, deployment));
        }
        for (KubeObject object : source.all()) {
            if (object.json()
                    .at("/spec/namespaceSelector/matchNames")
                    .equals(Json.array().add(namespace))) {
                // A monitor selects in its own namespace by default.
                object.json().withObjectProperty("spec").remove("namespaceSelector");
            }
        }
        Stream.concat(deployments.stream(), source.all().stream())
                .filter(object -> !BuiltInTypes.CRD.matches(object.gvk()))
                .forEach(this::reportRest);
    }

    /** The kubelet expands {@code $(NAME)} in arguments, and in the variables that follow NAME. */
    private void rewrite(ObjectNode container, KubeObject deployment) {
        ObjectNode before = container.deepCopy();
        for (String field : List.of("command", "args")) {
            if (container.get(field) instanceof ArrayNode words) {
                for (int i = 0; i < words.size(); i++) {
                    String flag = i > 0 && words.get(i - 1).asText().matches("-[^=]*")
                            ? words.get(i - 1).asText()
                            : "";
                    if (words.get(i).isTextual()) {
                        words.set(i, expand(flag, words.get(i).asText()));
                    }
                }
            }
        }
        ManifestTrees.objects(container.path("env"))
                .filter(variable -> variable.path("value").isTextual())
                .forEach(variable -> variable.put(
                        "value",
                        expand(
                                variable.path("name").asText(),
                                variable.path("value").asText())));
        if (!container.equals(before)) {
            ArrayNode variables = container.get("env") instanceof ArrayNode given ? given : container.putArray("env");
            variables
                    .insertObject(0)
                    .put("name", VARIABLE)
                    .withObject("/valueFrom/fieldRef")
                    .put("fieldPath", "metadata.namespace");
            source.note(
                    deployment,
                    "now gets the namespace that it runs in where its arguments or variables had " + namespace);
        }
    }

    private String expand(String key, String text) {
        return references(key, text).replaceAll(Matcher.quoteReplacement("$(" + VARIABLE + ")"));
    }

    private Matcher references(String key, String text) {
        String setting = key + " " + text.substring(0, Math.max(text.indexOf('='), 0));
        return (unambiguous || NAMES_A_NAMESPACE.matcher(setting).find() ? anywhere : inAddress).matcher(text);
    }

    private void reportRest(KubeObject object) {
        List<String> fields = ManifestTrees.strings(object.json()).entrySet().stream()
                .filter(field -> !field.getKey().startsWith("metadata.")
                        && !field.getKey().endsWith(".image"))
                .filter(field -> field.getValue()
                        .lines()
                        .anyMatch(line -> references(field.getKey() + " " + line.replaceFirst(":.*", ""), line)
                                .find()))
                .map(Map.Entry::getKey)
                .toList();
        if (!fields.isEmpty()) {
            hardCoded = true;
            source.warn(
                    object,
                    "has the namespace " + namespace + " hard-coded in " + UntrustedTextFormatter.list(fields, 3),
                    "remove it there, or install the operator in that namespace, which the CSV now suggests");
        }
    }
}
