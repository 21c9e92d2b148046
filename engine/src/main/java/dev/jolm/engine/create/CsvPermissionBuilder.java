package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.engine.render.DeploymentRenderer;
import dev.jolm.engine.selector.LabelSelector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the source's bindings into the CSV's {@code permissions} and {@code clusterPermissions}. */
final class CsvPermissionBuilder {
    private static final String AUTH_DELEGATOR = "system:auth-delegator";
    private static final String AUTH_READER = "extension-apiserver-authentication-reader";
    /** Roles of Kubernetes whose rules never change, so that a CSV can state them. */
    private static final Map<String, List<PolicyRule>> BUILT_IN = Map.of(
            AUTH_DELEGATOR,
            List.of(
                    RbacObjectHelpers.rule(List.of("create"), "authentication.k8s.io", "tokenreviews"),
                    RbacObjectHelpers.rule(List.of("create"), "authorization.k8s.io", "subjectaccessreviews")),
            AUTH_READER,
            List.of(RbacObjectHelpers.rule(
                    RbacObjectHelpers.READ, "", "configmaps", "extension-apiserver-authentication")),
            "cluster-admin",
            List.of(
                    RbacObjectHelpers.rule(List.of("*"), "*", "*"),
                    new PolicyRule(List.of("*"), List.of(), List.of(), List.of(), List.of("*"))));

    private final SourceObjects source;
    private final String namespace;
    private final Set<String> known = new HashSet<>();
    private final List<RoleGrant> grants = new ArrayList<>();
    private final Map<String, Set<PolicyRule>> permissions = new TreeMap<>();
    private final Map<String, Set<PolicyRule>> clusterPermissions = new TreeMap<>();

    CsvPermissionBuilder(SourceObjects source, List<KubeObject> deployments, String namespace) {
        this.source = source;
        this.namespace = namespace;
        source.of(BuiltInTypes.SERVICE_ACCOUNT).forEach(account -> known.add(account.name()));
        deployments.forEach(deployment -> known.add(
                DeploymentRenderer.serviceAccountName(deployment.json().at(ManifestTrees.POD))));
        bindings().forEach(this::read);
    }

    List<RoleGrant> grants() {
        return grants;
    }

    /**
     * Moves the grants into the CSV's install strategy.
     *
     * @param staysLocal whether OLM must not extend RoleBindings to the namespaces that the operator watches
     */
    void moveTo(ObjectNode install, boolean staysLocal) {
        List<KubeObject> stated = new ArrayList<>();
        for (RoleGrant grant : grants) {
            if (!grant.clusterWide() && staysLocal) {
                source.note(
                        grant.binding(),
                        "stays a manifest, because OLM would extend the CSV's permissions to every watched namespace");
                continue;
            }
            grant.accounts()
                    .forEach(account -> (grant.clusterWide() ? clusterPermissions : permissions)
                            .computeIfAbsent(account, unused -> new LinkedHashSet<>())
                            .addAll(grant.rules()));
            if (grant.binding()
                    .json()
                    .withArrayProperty("subjects")
                    .removeIf(subject -> isOwn(subject, grant.binding()))
                    .isEmpty()) {
                source.take(grant.binding());
            }
            grant.role().ifPresent(stated::add);
        }
        stated.stream().filter(role -> !isStillNeeded(role)).forEach(source::take);
        source.of(BuiltInTypes.ROLE_BINDING)
                .forEach(binding -> ManifestTrees.objects(binding.json().path("subjects"))
                        .filter(subject -> isOwn(subject, binding))
                        // It then defaults to the binding's, wherever that is installed.
                        .forEach(subject -> subject.remove("namespace")));
        source.of(BuiltInTypes.SERVICE_ACCOUNT).stream()
                .filter(account -> isBare(account)
                        && (permissions.containsKey(account.name()) || clusterPermissions.containsKey(account.name())))
                .forEach(source::take);
        put(install, "permissions", permissions);
        put(install, "clusterPermissions", clusterPermissions);
    }

    private void read(KubeObject binding) {
        List<String> accounts = Json.items(binding.json().path("subjects"))
                .filter(subject -> isOwn(subject, binding))
                .map(subject -> subject.path("name").asText())
                .toList();
        if (accounts.isEmpty()) {
            return;
        }
        String roleName = binding.text("/roleRef/name");
        boolean clusterBinding = BuiltInTypes.CLUSTER_ROLE_BINDING.matches(binding.gvk());
        boolean elsewhere = !clusterBinding && !home(binding).equals(namespace);
        if (!clusterBinding && !elsewhere && !known.containsAll(accounts)) {
            // The CSV would create an account that the operator or its users mean to create.
            return;
        }
        Optional<KubeObject> role = binding.text("/roleRef/kind").equals(BuiltInTypes.ROLE.kind())
                ? source.of(BuiltInTypes.ROLE).stream()
                        .filter(found ->
                                found.name().equals(roleName) && home(found).equals(home(binding)))
                        .findFirst()
                : source.find(BuiltInTypes.CLUSTER_ROLE, roleName);
        if (role.isEmpty() && !BUILT_IN.containsKey(roleName)) {
            source.warn(
                    binding,
                    "binds the " + binding.text("/roleRef/kind") + " " + roleName
                            + ", which is not in the source, so it stays a manifest and the CSV does not list those permissions",
                    "bind a role that the source defines");
            return;
        }
        if (role.isEmpty()) {
            source.note(binding, "binds Kubernetes' own role " + roleName + ", whose rules the CSV now states");
        }
        if (elsewhere
                && !roleName.equals(AUTH_READER)
                && !source.confirm(
                        binding,
                        "grants permissions in the namespace " + binding.namespace()
                                + ", which a bundle can grant only in its own or in all",
                        "move it to " + describe(namespace),
                        "grant them in all namespaces")) {
            role.ifPresent(source::take);
            return;
        }
        List<PolicyRule> rules =
                role.map(this::rules).orElseGet(() -> BUILT_IN.getOrDefault(roleName, List.of())).stream()
                        // They have no effect through a RoleBinding, and a Role cannot hold them.
                        .filter(rule -> clusterBinding || rule.nonResourceURLs().isEmpty())
                        .toList();
        grants.add(new RoleGrant(binding, role, accounts, rules, clusterBinding || elsewhere));
    }

    static String describe(String namespace) {
        return "the operator's namespace" + (namespace.isEmpty() ? "" : " (" + namespace + ")");
    }

    private List<PolicyRule> rules(KubeObject role) {
        if (!role.json().has("aggregationRule")) {
            return RbacObjectHelpers.rules(role);
        }
        source.warn(
                role,
                "is aggregated, and the CSV states only the rules that the source's own ClusterRoles add to it",
                "bind ClusterRoles that are added later to the operator's ServiceAccount directly");
        return source.of(BuiltInTypes.CLUSTER_ROLE).stream()
                .filter(part -> Json.items(role.json().at("/aggregationRule/clusterRoleSelectors"))
                        .anyMatch(selector -> LabelSelector.of(selector).matches(part.labels())))
                .flatMap(part -> RbacObjectHelpers.rules(part).stream())
                .toList();
    }

    /** An operator that creates bindings may refer to a ClusterRole by a name that only its code knows. */
    private boolean isStillNeeded(KubeObject role) {
        if (bindings().stream()
                .anyMatch(binding -> binding.text("/roleRef/kind").equals(role.kind())
                        && binding.text("/roleRef/name").equals(role.name()))) {
            return true;
        }
        return BuiltInTypes.CLUSTER_ROLE.matches(role.gvk())
                && (role.labels().keySet().stream().anyMatch(label -> label.contains("aggregate-to"))
                        || Stream.of(BuiltInTypes.ROLE_BINDING, BuiltInTypes.CLUSTER_ROLE_BINDING)
                                .map(type -> RbacObjectHelpers.rule(
                                        List.of("create"), RbacObjectHelpers.GROUP, type.plural()))
                                // The role that allows it is the operator's own.
                                .anyMatch(binds -> grants.stream()
                                        .anyMatch(grant -> !grant.role().equals(Optional.of(role))
                                                && PolicyRuleCoverage.covers(grant.rules(), binds))));
    }

    /** Whether OLM creates an equivalent ServiceAccount from its name. */
    private static boolean isBare(KubeObject account) {
        return account.annotations().isEmpty()
                && account.labels().keySet().stream()
                        .allMatch(label -> label.matches("(app\\.kubernetes\\.io|helm\\.sh)/.*|[^/]*"))
                && Json.shallowCopy(account.json())
                        .remove(List.of("apiVersion", "kind", "metadata"))
                        .isEmpty();
    }

    private boolean isOwn(JsonNode subject, KubeObject binding) {
        String given = Json.text(subject.path("namespace"));
        return subject.path("kind").asText().equals(BuiltInTypes.SERVICE_ACCOUNT.kind())
                && (given.isEmpty() ? home(binding) : given).equals(namespace);
    }

    private String home(KubeObject object) {
        return object.namespace().isEmpty() ? namespace : object.namespace();
    }

    private List<KubeObject> bindings() {
        return source.where(object -> BuiltInTypes.ROLE_BINDING.matches(object.gvk())
                || BuiltInTypes.CLUSTER_ROLE_BINDING.matches(object.gvk()));
    }

    private static void put(ObjectNode install, String field, Map<String, Set<PolicyRule>> rulesByAccount) {
        rulesByAccount.forEach((account, rules) -> install.withArrayProperty(field)
                .addObject()
                .put("serviceAccountName", account)
                .set("rules", Json.tree(rules)));
    }
}
