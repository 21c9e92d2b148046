package dev.jolm.engine.permission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.api.v0.OperatorGroup;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Small releases, written as rules: {@code verbs groups resources [names]}, with {@code -} for the core group. */
final class Releases {
    private Releases() {}

    static PolicyRule rule(String text) {
        List<List<String>> parts = Stream.of(text.split(" "))
                .map(part -> Stream.of(part.split(","))
                        .map(item -> item.equals("-") ? "" : item)
                        .toList())
                .toList();
        return parts.size() == 2
                ? new PolicyRule(parts.get(0), List.of(), List.of(), List.of(), parts.get(1))
                : new PolicyRule(
                        parts.get(0),
                        parts.get(1),
                        parts.get(2),
                        parts.size() > 3 ? parts.get(3) : List.of(),
                        List.of());
    }

    static ClusterServiceVersion csv(String account, List<PolicyRule> local, List<PolicyRule> clusterWide) {
        ObjectNode csv = ClusterServiceVersion.TYPE.newObject("home", "op.v1");
        ObjectNode install = csv.withObject("/spec/install/spec");
        Map.of("permissions", local, "clusterPermissions", clusterWide)
                .forEach((field, rules) -> rules.forEach(rule -> install.withArrayProperty(field)
                        .add(Json.tree(new CsvSpec.Permission(account, List.of(rule))))));
        return ClusterServiceVersion.of(csv);
    }

    static OperatorGroup group(String... targets) {
        ObjectNode group = OperatorGroup.TYPE.newObject("home", "group");
        group.withObject("/spec").set("targetNamespaces", Json.tree(List.of(targets)));
        return OperatorGroup.of(group);
    }

    static EffectivePermissions clusterWide(List<PolicyRule> rules) {
        return EffectivePermissions.of(csv("op", List.of(), rules), List.of(), group(), ExistingRoleLookup.NONE);
    }

    static List<PolicyRule> rules(String text) {
        return text == null
                ? List.of()
                : Stream.of(text.split(" & ")).map(Releases::rule).toList();
    }

    static PermissionDiff change(EffectivePermissions before, EffectivePermissions after) {
        return new PermissionDiff(after.minus(before), before.minus(after));
    }
}
