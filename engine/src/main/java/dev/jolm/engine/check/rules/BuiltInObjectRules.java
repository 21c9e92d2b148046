package dev.jolm.engine.check.rules;

import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.Base64;
import java.util.List;

/** Validation of built-in kinds beyond the types of their fields. */
final class BuiltInObjectRules {
    private BuiltInObjectRules() {}

    static void check(BundleUnderCheck.Manifest object, BundleObjectKind kind, BundleFindingReporter bundleFindings) {
        ManifestField source = object.source();
        switch (kind) {
            case SERVICE -> service(object, bundleFindings);
            case SECRET ->
                source.get("data")
                        .keys()
                        .forEach(key -> secretValue(source.get("data").get(key), bundleFindings));
            case ROLE, CLUSTER_ROLE ->
                source.get("rules").items().forEach(rule -> rule(rule, kind == BundleObjectKind.ROLE, bundleFindings));
            case ROLE_BINDING, CLUSTER_ROLE_BINDING ->
                binding(object, kind == BundleObjectKind.CLUSTER_ROLE_BINDING, bundleFindings);
            case DISRUPTION_BUDGET -> budget(object, bundleFindings);
            case PRIORITY_CLASS -> priority(object, bundleFindings);
            default -> {}
        }
    }

    private static void service(BundleUnderCheck.Manifest service, BundleFindingReporter bundleFindings) {
        ManifestField spec = service.source().get("spec");
        List<ManifestField> ports = spec.get("ports").items();
        if (ports.isEmpty()
                && !spec.text("/type").equals("ExternalName")
                && !spec.text("/clusterIP").equals("None")) {
            bundleFindings.add(
                    CheckRule.OBJECT_INVALID,
                    spec.get("ports"),
                    service.describe() + " has no ports",
                    "list them in spec.ports");
        }
        for (ManifestField port : ports) {
            if (ports.size() > 1 || !port.text("/name").isEmpty()) {
                KubernetesNameFormat.LABEL.check(port.get("name"), CheckRule.OBJECT_INVALID, bundleFindings);
            }
            int number = port.get("port").json().asInt();
            if (number < 1 || number > 65_535) {
                bundleFindings.add(
                        CheckRule.OBJECT_INVALID,
                        port.get("port"),
                        port.get("port") + " is not a port",
                        "use a number from 1 to 65535");
            }
        }
    }

    private static void secretValue(ManifestField value, BundleFindingReporter bundleFindings) {
        try {
            Base64.getDecoder().decode(value.text().replaceAll("[\r\n]", ""));
        } catch (IllegalArgumentException e) {
            bundleFindings.add(
                    CheckRule.OBJECT_INVALID, value, value + " is not base64", "encode it, or move it to stringData");
        }
    }

    private static void rule(ManifestField rule, boolean namespaced, BundleFindingReporter bundleFindings) {
        if (rule.get("verbs").json().isEmpty()) {
            bundleFindings.add(CheckRule.OBJECT_INVALID, rule, rule + " has no verbs", "add some, or remove the rule");
        }
        PermissionRules.rule(rule, namespaced, CheckRule.OBJECT_INVALID, bundleFindings);
    }

    private static void binding(
            BundleUnderCheck.Manifest binding, boolean clusterWide, BundleFindingReporter bundleFindings) {
        ManifestField role = binding.source().get("roleRef");
        List<String> kinds = clusterWide ? List.of("ClusterRole") : List.of("Role", "ClusterRole");
        if (!kinds.contains(role.text("/kind")) || role.text("/name").isEmpty()) {
            bundleFindings.add(
                    CheckRule.OBJECT_INVALID,
                    role,
                    binding.describe() + " refers to no " + String.join(" or ", kinds),
                    "set the kind and name of roleRef");
        }
        for (ManifestField subject : binding.source().get("subjects").items()) {
            if (clusterWide
                    && subject.text("/kind").equals("ServiceAccount")
                    && subject.text("/namespace").isEmpty()) {
                bundleFindings.add(
                        CheckRule.OBJECT_INVALID,
                        subject,
                        binding.describe() + " names the ServiceAccount " + subject.text("/name")
                                + " without a namespace",
                        "grant the rules in the CSV's clusterPermissions instead");
            }
        }
    }

    private static void budget(BundleUnderCheck.Manifest budget, BundleFindingReporter bundleFindings) {
        ManifestField most = budget.source().at("/spec/maxUnavailable");
        ManifestField least = budget.source().at("/spec/minAvailable");
        if (most.isPresent() && least.isPresent()) {
            bundleFindings.add(
                    CheckRule.OBJECT_INVALID,
                    most,
                    budget.describe() + " has both maxUnavailable and minAvailable",
                    "keep one");
        } else if (most.text().matches("0%?") || least.text().equals("100%")) {
            bundleFindings.add(
                    CheckRule.RISKY_OBJECT,
                    most.isPresent() ? most : least,
                    budget.describe() + " allows no evictions, so nodes that run its pods cannot be drained",
                    "allow at least one pod to be unavailable");
        }
    }

    private static void priority(BundleUnderCheck.Manifest priority, BundleFindingReporter bundleFindings) {
        ManifestField global = priority.source().get("globalDefault");
        if (global.json().asBoolean()) {
            bundleFindings.add(
                    CheckRule.RISKY_OBJECT,
                    global,
                    priority.describe() + " becomes the default for every pod in the cluster",
                    "remove globalDefault");
        }
    }
}
