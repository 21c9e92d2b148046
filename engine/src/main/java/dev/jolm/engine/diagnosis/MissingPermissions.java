package dev.jolm.engine.diagnosis;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DisplayText;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.PodFailureReason;
import dev.jolm.engine.rbac.RbacObjects;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns RBAC denials into the rules that would allow the requests. */
public final class MissingPermissions {
    private static final int MAX_REVIEWS = 40;
    private static final int MAX_LISTED = 4;

    /** A status message only has room for a few rules. */
    private static final int MAX_TEXT_LENGTH = 700;

    private MissingPermissions() {}

    /** Roles and bindings that grant the denied permissions without a new release. */
    public static List<ObjectNode> grants(List<DeniedRequest> denials) {
        Map<String, List<DeniedRequest>> byNamespace = denials.stream()
                .collect(Collectors.groupingBy(DeniedRequest::namespace, TreeMap::new, Collectors.toList()));
        return byNamespace.values().stream().flatMap(MissingPermissions::grant).toList();
    }

    static Optional<PodFailure> cause(Resource pod, Map<DeniedRequest, String> logged, PodDiagnosisLookups evidence) {
        Set<String> seen = new HashSet<>();
        List<DeniedRequest> denials = Stream.concat(evidence.earlierDenials().stream(), logged.keySet().stream())
                .distinct()
                .limit(MAX_REVIEWS)
                .filter(evidence::confirms)
                .filter(denial -> seen.add(denial.verb() + " " + denial.target()))
                .sorted(comparing(DeniedRequest::target).thenComparing(DeniedRequest::verb))
                .toList();
        if (denials.isEmpty()) {
            return Optional.empty();
        }
        List<List<DeniedRequest>> needs = byTarget(denials);
        String summary = "ServiceAccount " + denials.get(0).account() + " is not allowed to "
                + shortList(needs.stream()
                        .map(need -> String.join(" or ", verbs(need)) + " "
                                + need.get(0).target())
                        .toList());
        String remedy = "for that ServiceAccount, add "
                + shortList(needs.stream()
                        .map(need -> flowYaml(rule(need)) + " to the CSV's " + section(pod, need.get(0)))
                        .distinct()
                        .toList())
                + "; as a workaround, jolm why prints a role that grants it";
        List<String> lines = denials.stream()
                .flatMap(denial -> Stream.ofNullable(logged.get(denial)))
                .distinct()
                .toList();
        return Optional.of(new PodFailure(
                PodFailureReason.MissingPermission, summary, remedy, denials, Optional.empty(), "", lines));
    }

    private static String shortList(List<String> items) {
        return DisplayText.shorten(DisplayText.list(items, MAX_LISTED), MAX_TEXT_LENGTH);
    }

    /** {@code permissions} apply in the operator's own namespace and in its target namespaces. */
    private static String section(Resource pod, DeniedRequest denial) {
        boolean served = denial.namespace().equals(pod.namespace())
                || pod.annotation(Labels.TARGET_NAMESPACES)
                        .filter(targets ->
                                targets.isEmpty() || List.of(targets.split(",")).contains(denial.namespace()))
                        .isPresent();
        return "spec.install.spec." + (served && !denial.namespace().isEmpty() ? "permissions" : "clusterPermissions");
    }

    private static List<List<DeniedRequest>> byTarget(List<DeniedRequest> denials) {
        return List.copyOf(denials.stream()
                .collect(Collectors.groupingBy(DeniedRequest::target, TreeMap::new, Collectors.toList()))
                .values());
    }

    private static List<String> verbs(List<DeniedRequest> need) {
        return need.stream().map(DeniedRequest::verb).toList();
    }

    private static ObjectNode rule(List<DeniedRequest> need) {
        ObjectNode rule = Json.object();
        rule.putArray("apiGroups").add(need.get(0).group());
        rule.putArray("resources").add(need.get(0).resource());
        return rule.set("verbs", Json.tree(verbs(need)));
    }

    /** Formats a rule as one line of YAML. */
    private static String flowYaml(ObjectNode rule) {
        return rule.properties().stream()
                .map(field ->
                        field.getKey() + ": " + field.getValue().toString().replace(",", ", "))
                .collect(joining(", ", "{", "}"));
    }

    /** The name is derived from the rules, so that a later grant never overwrites this one. */
    private static Stream<ObjectNode> grant(List<DeniedRequest> denials) {
        ObjectKey account = denials.get(0).account();
        String namespace = denials.get(0).namespace();
        JsonNode rules = Json.tree(
                byTarget(denials).stream().map(MissingPermissions::rule).toList());
        String name =
                account.name() + "-" + Hashes.sha256(account + " " + rules).substring(0, 8);
        ApiType roleType = namespace.isEmpty() ? BuiltInTypes.CLUSTER_ROLE : BuiltInTypes.ROLE;
        ObjectNode role = roleType.newObject(namespace, name).set("rules", rules);
        ObjectNode binding = (namespace.isEmpty() ? BuiltInTypes.CLUSTER_ROLE_BINDING : BuiltInTypes.ROLE_BINDING)
                .newObject(namespace, name);
        return Stream.of(role, RbacObjects.bind(binding, roleType, name, account));
    }
}
