package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.csv.CsvRequirementChecker;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.DeploymentRenderer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks an operator's ServiceAccounts and their permissions. */
final class PermissionRules {
    private static final List<String> WATCHING = List.of("list", "watch");
    private static final List<String> WRITING = List.of("create", "update", "patch", "delete");
    private static final Map<String, String> SENSITIVE = Map.of(
            "customresourcedefinitions", "apiextensions.k8s.io",
            "poddisruptionbudgets", "policy",
            "securitycontextconstraints", "security.openshift.io");

    private PermissionRules() {}

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        serviceAccounts(bundle, bundleFindings);
        for (String list : List.of("permissions", "clusterPermissions")) {
            bundle.source().at("/spec/install/spec/" + list).items().forEach(permission -> {
                KubernetesNameFormat.SUBDOMAIN.check(
                        permission.get("serviceAccountName"), CheckRule.INSTALL_STRATEGY, bundleFindings);
                permission
                        .get("rules")
                        .items()
                        .forEach(rule ->
                                rule(rule, list.equals("permissions"), CheckRule.INSTALL_STRATEGY, bundleFindings));
            });
        }
        if (!bundle.spec().deployments().isEmpty() && !hasOtherPermissions(bundle)) {
            watching(bundle, bundleFindings);
        }
    }

    /** Validates one RBAC rule as the API server does. */
    static void rule(
            ManifestField rule, boolean namespaced, CheckRule rejection, BundleFindingReporter bundleFindings) {
        if (!rule.get("nonResourceURLs").json().isEmpty()) {
            if (namespaced) {
                bundleFindings.add(
                        rejection,
                        rule,
                        rule + " has nonResourceURLs, which a namespaced role cannot grant",
                        "move it to clusterPermissions or a ClusterRole");
            }
        } else if (rule.get("apiGroups").json().isEmpty()
                || rule.get("resources").json().isEmpty()) {
            bundleFindings.add(
                    rejection, rule, rule + " needs both apiGroups and resources", "list them; the core group is \"\"");
        }
        SENSITIVE.forEach((resource, group) -> {
            PolicyRule granted = read(rule.json());
            if (granted.resources().contains(resource)
                    && WRITING.stream()
                            .anyMatch(verb -> PolicyRuleCoverage.covers(
                                    List.of(granted),
                                    wanted(List.of(verb), group, resource, granted.resourceNames())))) {
                bundleFindings.add(
                        CheckRule.BROAD_PERMISSION,
                        rule,
                        "the operator may write " + resource + ", which affect the whole cluster",
                        "ship such objects in the bundle, and grant only read access");
            }
        });
    }

    private static void serviceAccounts(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        List<BundleUnderCheck.Manifest> shipped = bundle.all(BundleObjectKind.SERVICE_ACCOUNT);
        SortedSet<String> granted = CsvRequirementChecker.accounts(bundle.csv());
        List<ManifestField> pods = bundle.pods();
        for (int i = 0; i < pods.size(); i++) {
            CsvSpec.Deployment deployment = bundle.spec().deployments().get(i);
            String account = DeploymentRenderer.serviceAccountName(deployment);
            Optional<BundleUnderCheck.Manifest> manifest = shipped.stream()
                    .filter(found -> found.name().equals(account))
                    .findFirst();
            if (manifest.isPresent()) {
                bundleFindings.add(
                        CheckRule.UPSTREAM_VALIDATION,
                        manifest.get().source(),
                        "a manifest defines the ServiceAccount " + account + " of a Deployment",
                        "remove it, and name the ServiceAccount in the CSV's permissions");
            } else if (!account.equals("default") && !granted.contains(account)) {
                bundleFindings.add(
                        CheckRule.ACCOUNT_MISSING,
                        pods.get(i).get("serviceAccountName"),
                        "Deployment " + deployment.name() + " runs as " + account
                                + ", which the bundle does not create, so no pod starts until that ServiceAccount exists",
                        UntrustedTextFormatter.nearest(account, granted)
                                        .map(suggested -> "use " + suggested + ", or ")
                                        .orElse("")
                                + "name it in the CSV's permissions");
            }
        }
    }

    private static void watching(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        List<PolicyRule> granted = Stream.concat(
                        Stream.concat(bundle.spec().permissions().stream(), bundle.spec().clusterPermissions().stream())
                                .flatMap(permission -> permission.rules().stream()),
                        bindings(bundle)
                                .flatMap(binding -> role(bundle, binding).stream())
                                .flatMap(role -> Json.items(role.json().path("rules")))
                                .map(PermissionRules::read))
                .toList();
        bundle.spec().ownedCrds().stream()
                .filter(crd -> crd.name().contains("."))
                .filter(crd -> !PolicyRuleCoverage.covers(
                        granted, wanted(WATCHING, crd.gvk().group(), plural(crd), List.of())))
                .collect(Collectors.groupingBy(crd -> crd.gvk().group()))
                .forEach((group, crds) -> {
                    List<String> resources = crds.stream()
                            .map(PermissionRules::plural)
                            .distinct()
                            .toList();
                    bundleFindings.add(
                            CheckRule.CRD_NOT_WATCHABLE,
                            bundle.source()
                                    .at("/spec/customresourcedefinitions/owned/"
                                            + bundle.spec().ownedCrds().indexOf(crds.get(0))),
                            "the operator owns " + UntrustedTextFormatter.list(resources, 3) + " of " + group
                                    + ", and no rule lets it list and watch them",
                            "if it reconciles them, add to its permissions: {apiGroups: [" + group + "], resources: "
                                    + resources + ", verbs: [get, list, watch]}");
                });
    }

    private static String plural(CsvSpec.CrdDescription crd) {
        return crd.name().substring(0, crd.name().indexOf('.'));
    }

    private static boolean hasOtherPermissions(BundleUnderCheck bundle) {
        return bindings(bundle)
                .anyMatch(binding ->
                        List.of("cluster-admin", "admin", "edit", "view").contains(binding.text("/roleRef/name")));
    }

    private static Stream<BundleUnderCheck.Manifest> bindings(BundleUnderCheck bundle) {
        return bundle.others().stream()
                .filter(object ->
                        object.is(BundleObjectKind.ROLE_BINDING) || object.is(BundleObjectKind.CLUSTER_ROLE_BINDING));
    }

    private static Optional<BundleUnderCheck.Manifest> role(
            BundleUnderCheck bundle, BundleUnderCheck.Manifest binding) {
        return bundle.others().stream()
                .filter(role -> role.kind().equals(binding.text("/roleRef/kind"))
                        && role.name().equals(binding.text("/roleRef/name")))
                .findFirst();
    }

    private static PolicyRule wanted(List<String> verbs, String group, String resource, List<String> names) {
        return new PolicyRule(verbs, List.of(group), List.of(resource), names, List.of());
    }

    /** Tolerates a malformed rule, which is reported elsewhere. */
    private static PolicyRule read(JsonNode rule) {
        return new PolicyRule(
                Json.texts(rule.path("verbs")),
                Json.texts(rule.path("apiGroups")),
                Json.texts(rule.path("resources")),
                Json.texts(rule.path("resourceNames")),
                List.of());
    }
}
