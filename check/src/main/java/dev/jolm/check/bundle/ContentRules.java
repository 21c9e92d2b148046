package dev.jolm.check.bundle;

import dev.jolm.check.finding.Rule;
import dev.jolm.planner.render.BundleKind;
import java.util.Base64;
import java.util.List;

/** Validation of built-in kinds beyond the types of their fields. */
final class ContentRules {
    private ContentRules() {}

    static void check(Subject.Manifest object, BundleKind kind, Notes notes) {
        Spot source = object.source();
        switch (kind) {
            case SERVICE -> service(object, notes);
            case SECRET ->
                source.get("data")
                        .keys()
                        .forEach(key -> secretValue(source.get("data").get(key), notes));
            case ROLE, CLUSTER_ROLE ->
                source.get("rules").items().forEach(rule -> rule(rule, kind == BundleKind.ROLE, notes));
            case ROLE_BINDING, CLUSTER_ROLE_BINDING -> binding(object, kind == BundleKind.CLUSTER_ROLE_BINDING, notes);
            case DISRUPTION_BUDGET -> budget(object, notes);
            case PRIORITY_CLASS -> priority(object, notes);
            default -> {}
        }
    }

    private static void service(Subject.Manifest service, Notes notes) {
        Spot spec = service.source().get("spec");
        List<Spot> ports = spec.get("ports").items();
        if (ports.isEmpty()
                && !spec.text("/type").equals("ExternalName")
                && !spec.text("/clusterIP").equals("None")) {
            notes.add(
                    Rule.OBJECT_INVALID,
                    spec.get("ports"),
                    service.describe() + " has no ports",
                    "list them in spec.ports");
        }
        for (Spot port : ports) {
            if (ports.size() > 1 || !port.text("/name").isEmpty()) {
                Names.LABEL.check(port.get("name"), Rule.OBJECT_INVALID, notes);
            }
            int number = port.get("port").json().asInt();
            if (number < 1 || number > 65_535) {
                notes.add(
                        Rule.OBJECT_INVALID,
                        port.get("port"),
                        port.get("port") + " is not a port",
                        "use a number from 1 to 65535");
            }
        }
    }

    private static void secretValue(Spot value, Notes notes) {
        try {
            Base64.getDecoder().decode(value.text().replaceAll("[\r\n]", ""));
        } catch (IllegalArgumentException e) {
            notes.add(Rule.OBJECT_INVALID, value, value + " is not base64", "encode it, or move it to stringData");
        }
    }

    private static void rule(Spot rule, boolean namespaced, Notes notes) {
        if (rule.get("verbs").json().isEmpty()) {
            notes.add(Rule.OBJECT_INVALID, rule, rule + " has no verbs", "add some, or remove the rule");
        }
        PermissionRules.rule(rule, namespaced, Rule.OBJECT_INVALID, notes);
    }

    private static void binding(Subject.Manifest binding, boolean clusterWide, Notes notes) {
        Spot role = binding.source().get("roleRef");
        List<String> kinds = clusterWide ? List.of("ClusterRole") : List.of("Role", "ClusterRole");
        if (!kinds.contains(role.text("/kind")) || role.text("/name").isEmpty()) {
            notes.add(
                    Rule.OBJECT_INVALID,
                    role,
                    binding.describe() + " refers to no " + String.join(" or ", kinds),
                    "set the kind and name of roleRef");
        }
        for (Spot subject : binding.source().get("subjects").items()) {
            if (clusterWide
                    && subject.text("/kind").equals("ServiceAccount")
                    && subject.text("/namespace").isEmpty()) {
                notes.add(
                        Rule.OBJECT_INVALID,
                        subject,
                        binding.describe() + " names the ServiceAccount " + subject.text("/name")
                                + " without a namespace",
                        "grant the rules in the CSV's clusterPermissions instead");
            }
        }
    }

    private static void budget(Subject.Manifest budget, Notes notes) {
        Spot most = budget.source().at("/spec/maxUnavailable");
        Spot least = budget.source().at("/spec/minAvailable");
        if (most.isPresent() && least.isPresent()) {
            notes.add(
                    Rule.OBJECT_INVALID,
                    most,
                    budget.describe() + " has both maxUnavailable and minAvailable",
                    "keep one");
        } else if (most.text().matches("0%?") || least.text().equals("100%")) {
            notes.add(
                    Rule.RISKY_OBJECT,
                    most.isPresent() ? most : least,
                    budget.describe() + " allows no evictions, so nodes that run its pods cannot be drained",
                    "allow at least one pod to be unavailable");
        }
    }

    private static void priority(Subject.Manifest priority, Notes notes) {
        Spot global = priority.source().get("globalDefault");
        if (global.json().asBoolean()) {
            notes.add(
                    Rule.RISKY_OBJECT,
                    global,
                    priority.describe() + " becomes the default for every pod in the cluster",
                    "remove globalDefault");
        }
    }
}
