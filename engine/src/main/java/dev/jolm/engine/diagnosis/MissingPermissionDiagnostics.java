package dev.jolm.engine.diagnosis;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.PodFailureReason;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns RBAC denials into the rules that would allow the requests. */
public final class MissingPermissionDiagnostics {
    private static final int MAX_REVIEWS = 40;
    private static final int MAX_LISTED = 4;

    /** A status message only has room for a few rules. */
    private static final int MAX_TEXT_LENGTH = 700;

    private MissingPermissionDiagnostics() {}

    /** Roles and bindings that grant the denied permissions without a new release. */
    public static List<ObjectNode> grants(List<RbacDenial> denials) {
        Map<String, List<RbacDenial>> byNamespace = denials.stream()
                .collect(Collectors.groupingBy(RbacDenial::namespace, TreeMap::new, Collectors.toList()));
        return byNamespace.values().stream()
                .flatMap(MissingPermissionDiagnostics::grant)
                .toList();
    }

    static Optional<PodFailure> cause(Resource pod, Map<RbacDenial, String> logged, PodDiagnosisLookups evidence) {
        Set<String> seen = new HashSet<>();
        List<RbacDenial> denials = Stream.concat(evidence.earlierDenials().stream(), logged.keySet().stream())
                .distinct()
                .limit(MAX_REVIEWS)
                .filter(evidence::confirms)
                .filter(denial -> seen.add(denial.verb() + " " + denial.target()))
                .sorted(comparing(RbacDenial::target).thenComparing(RbacDenial::verb))
                .toList();
        if (denials.isEmpty()) {
            return Optional.empty();
        }
        List<List<RbacDenial>> needs = byTarget(denials);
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
        return UntrustedTextFormatter.shorten(UntrustedTextFormatter.list(items, MAX_LISTED), MAX_TEXT_LENGTH);
    }

    /** {@code permissions} apply in the operator's own namespace and in its target namespaces. */
    private static String section(Resource pod, RbacDenial denial) {
        boolean served = denial.namespace().equals(pod.namespace())
                || pod.annotation(Labels.TARGET_NAMESPACES)
                        .filter(targets ->
                                targets.isEmpty() || List.of(targets.split(",")).contains(denial.namespace()))
                        .isPresent();
        return "spec.install.spec." + (served && !denial.namespace().isEmpty() ? "permissions" : "clusterPermissions");
    }

    private static List<List<RbacDenial>> byTarget(List<RbacDenial> denials) {
        return List.copyOf(denials.stream()
                .collect(Collectors.groupingBy(RbacDenial::target, TreeMap::new, Collectors.toList()))
                .values());
    }

    private static List<String> verbs(List<RbacDenial> need) {
        return need.stream().map(RbacDenial::verb).toList();
    }

    private static ObjectNode rule(List<RbacDenial> need) {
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
    private static Stream<ObjectNode> grant(List<RbacDenial> denials) {
        ObjectKey account = denials.get(0).account();
        String namespace = denials.get(0).namespace();
        JsonNode rules = Json.tree(byTarget(denials).stream()
                .map(MissingPermissionDiagnostics::rule)
                .toList());
        String name =
                account.name() + "-" + Hashes.sha256(account + " " + rules).substring(0, 8);
        ApiType roleType = namespace.isEmpty() ? BuiltInTypes.CLUSTER_ROLE : BuiltInTypes.ROLE;
        ObjectNode role = roleType.newObject(namespace, name).set("rules", rules);
        ObjectNode binding = (namespace.isEmpty() ? BuiltInTypes.CLUSTER_ROLE_BINDING : BuiltInTypes.ROLE_BINDING)
                .newObject(namespace, name);
        return Stream.of(role, RbacObjectHelpers.bind(binding, roleType, name, account));
    }
}
