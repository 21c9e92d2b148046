package dev.jolm.engine.group;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Function;

/**
 * The admission policies that allow only trusted users to write objects that the manager installs with its own
 * permissions. Each spec includes the API server's defaults, so any difference in a live policy means it was edited.
 */
public final class TrustedInstallerAdmissionPolicies {
    /**
     * The name of the policy and binding for CatalogSources, CSVs, static OperatorGroups and the status that the
     * manager acts on.
     */
    public static final String NAME = "trusted-installers.jolm.dev";

    /** The name of the policy and binding for ConfigMaps that contain catalogs. */
    public static final String CONFIG_MAPS = "catalog-configmaps.jolm.dev";

    public static final String ROLE = "jolm-trusted-installer";

    /**
     * Marks a catalog that requires no trust. The name is immutable, and InstallPlans and CSVs keep it after the
     * catalog is deleted.
     */
    private static final String SCOPED_SUFFIX = ".scoped";

    /**
     * The extra user attribute that the manager sets when it impersonates. Setting it requires a cluster-wide
     * permission.
     */
    public static final String VIA_MANAGER = Labels.JOLM_PREFIX + "manager";

    /** The HTTP status with which a policy rejects its probe. Nothing else returns it for such a small request. */
    public static final int PROBE_REJECTED = 413;

    public static final String NOT_SERVED =
            "the cluster does not serve ValidatingAdmissionPolicies, which jolm uses to prevent"
                    + " tenants from becoming cluster-admin; use Kubernetes 1.30 or later, or choose --tenant-catalogs=scoped or"
                    + " --tenant-catalogs=trusted";

    private static final String PROBE = Labels.JOLM_PREFIX + "policy-probe";
    private static final String PROBED = "object.metadata.?annotations[?'" + PROBE + "'].orValue('')";

    // Checked at the cluster scope, because cluster-admin bound in one namespace passes any check in that namespace.
    private static final String TRUSTED = "authorizer.group('jolm.dev').resource('installs').check('trust').allowed()";

    private static final String RESERVED_KEYS = "^(olm[.]|jolm[.]dev/|operatorframework[.]io/)";
    private static final String UNTRUSTED_USER =
            "'user ' + request.userInfo.username + ' is not trusted to install operators, and ";
    private static final String REMEDY =
            "Ask a cluster administrator to write it, or for a ClusterRoleBinding to the ClusterRole " + ROLE;
    private static final String GROUP_DENIAL = UNTRUSTED_USER + "an OperatorGroup with spec.staticProvidedAPIs, or the"
            + " status of any OperatorGroup, can stop operators in other namespaces. " + REMEDY + "'";

    private TrustedInstallerAdmissionPolicies() {}

    /** Whether the cluster serves admission policies. {@code discovery} returns the kinds of an API version. */
    public static boolean isServed(Function<String, List<ApiType>> discovery) {
        return discovery
                .apply(ConditionOverrideAdmissionPolicy.POLICY.gvk().apiVersion())
                .contains(ConditionOverrideAdmissionPolicy.POLICY);
    }

    public static boolean hasScopedName(ObjectKey catalog) {
        return catalog.name().endsWith(SCOPED_SUFFIX);
    }

    /** @param allScoped whether every catalog outside the global namespace is scoped, regardless of its name */
    public static ObjectNode policy(String globalNamespace, boolean allScoped) {
        String catalog = "request.resource.resource == '" + CatalogSource.TYPE.plural() + "'";
        String tenants = catalog + " && request.namespace != '" + globalNamespace + "'";
        String scoped = allScoped ? tenants : tenants + " && object.metadata.name.endsWith('" + SCOPED_SUFFIX + "')";
        String byManager = "request.resource.resource == '" + ClusterServiceVersion.TYPE.plural() + "' && '"
                + VIA_MANAGER + "' in request.userInfo.?extra.orValue({})";
        String group = "request.resource.resource == '" + OperatorGroup.TYPE.plural() + "'";
        // A static OperatorGroup takes precedence over running operators, and status records whose targets changed
        // last.
        String ordinaryGroup = group + " && !" + isStatic("object") + " && (oldObject == null || !"
                + isStatic("oldObject") + " && " + unchanged("status") + ")";
        String allowed = String.join(
                " && ",
                "oldObject != null",
                unchanged("spec"),
                unchanged("status"),
                reservedUnchanged("labels"),
                reservedUnchanged("annotations"));
        ObjectNode policy = policy(
                NAME,
                rule(
                        CatalogSource.TYPE,
                        CatalogSource.TYPE.plural(),
                        CatalogSource.TYPE.plural() + "/status",
                        ClusterServiceVersion.TYPE.plural(),
                        ClusterServiceVersion.TYPE.plural() + "/status",
                        OperatorGroup.TYPE.plural(),
                        OperatorGroup.TYPE.plural() + "/status",
                        InstallPlan.TYPE.plural() + "/status",
                        // Its history contains the images to roll back to.
                        Subscription.TYPE.plural() + "/status"),
                "!(" + ordinaryGroup + ") && !" + TRUSTED + " && !(" + scoped + ") && !(" + byManager + ")",
                allowed,
                group + " ? " + GROUP_DENIAL + " : " + denial("this ' + request.kind.kind + '") + " + (" + tenants
                        + " ? '. A CatalogSource named ' +"
                        + " object.metadata.name + '" + SCOPED_SUFFIX + " needs neither, and installs only through the"
                        + " ServiceAccount that the OperatorGroup names' : '')");
        return rejectingProbe(policy, PROBED + " != '" + revision(policy) + "'");
    }

    /**
     * The list is inlined, because in some API servers a policy's parameters stop updating after a binding is deleted.
     */
    public static ObjectNode configMapPolicy(SortedSet<ObjectKey> configMaps) {
        ObjectNode rule = rule(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.plural());
        rule.set(
                "resourceNames",
                Json.tree(configMaps.stream().map(ObjectKey::name).distinct().toList()));
        String listed = "request.namespace + '/' + object.metadata.name in "
                + configMaps.stream()
                        .map(key -> Json.tree(key.toString()).toString())
                        .collect(joining(", ", "[", "]"));
        return rejectingProbe(
                policy(
                        CONFIG_MAPS,
                        rule,
                        listed + " && !" + TRUSTED,
                        "!(" + listed + ") || oldObject != null && " + unchanged("data"),
                        denial("this ConfigMap, which holds the catalog of a CatalogSource,")),
                PROBED + " == '' || !(" + listed + ")");
    }

    public static ObjectNode binding(String policy) {
        ObjectNode binding = Labels.managed(ConditionOverrideAdmissionPolicy.BINDING.newObject("", policy));
        binding.putObject("spec")
                .put("policyName", policy)
                .putArray("validationActions")
                .add("Deny");
        return binding;
    }

    public static ObjectNode role() {
        return Labels.managed(BuiltInTypes.CLUSTER_ROLE.newObject("", ROLE))
                .setAll(Yaml.object("rules: [{apiGroups: [jolm.dev], resources: [installs], verbs: [trust]}]"));
    }

    /** An object whose dry run is rejected once the API server enforces this exact revision of the {@link #policy}. */
    public static ObjectNode probe(ObjectNode policy, String namespace) {
        ObjectNode probe = CatalogSource.TYPE.newObject(namespace, "jolm-policy-probe");
        probe.putObject("spec").put("sourceType", "grpc");
        probe.withObject("/metadata/annotations").put(PROBE, revision(policy));
        return probe;
    }

    /** An object whose dry run is rejected once the API server enforces the policy for this ConfigMap. */
    public static ObjectNode probe(ObjectKey configMap) {
        ObjectNode probe = BuiltInTypes.CONFIG_MAP.newObject(configMap.namespace(), configMap.name());
        probe.withObject("/metadata/annotations").put(PROBE, "true");
        return probe;
    }

    /** For a request that is not {@code untrusted}, only the match condition is evaluated. */
    private static ObjectNode policy(String name, ObjectNode rule, String untrusted, String allowed, String message) {
        ObjectNode policy = Labels.managed(ConditionOverrideAdmissionPolicy.POLICY.newObject("", name));
        ObjectNode spec = policy.putObject("spec").put("failurePolicy", "Fail");
        spec.set(
                "matchConstraints",
                Yaml.object("{matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}"));
        spec.withArray("/matchConstraints/resourceRules").add(rule);
        spec.putArray("matchConditions")
                .addObject()
                .put("name", "untrusted-or-probe")
                .put("expression", "(" + untrusted + ") || request.dryRun && " + PROBED + " != ''");
        spec.putArray("validations")
                .addObject()
                .put("expression", "!(" + untrusted + ") || " + allowed)
                .put("reason", "Forbidden")
                .put("messageExpression", message);
        return policy;
    }

    private static ObjectNode rejectingProbe(ObjectNode policy, String isNoProbe) {
        policy.withArray("/spec/validations")
                .addObject()
                .put("expression", isNoProbe)
                .put("reason", "RequestEntityTooLarge")
                .put("message", "the annotation " + PROBE + " is only for jolm's check that this policy is in force");
        return policy;
    }

    private static String revision(ObjectNode policy) {
        return Hashes.fnv1a(policy.at("/spec/matchConstraints") + Json.canonical(policy.at("/spec/validations/0")));
    }

    private static ObjectNode rule(ApiType type, String... resources) {
        ObjectNode rule = Yaml.object("{apiVersions: ['*'], operations: [CREATE, UPDATE], scope: '*'}");
        rule.putArray("apiGroups").add(type.gvk().group());
        ArrayNode names = rule.putArray("resources");
        List.of(resources).forEach(names::add);
        return rule;
    }

    private static String denial(String subject) {
        return UNTRUSTED_USER + subject + " can make jolm install anything with cluster-admin permissions. " + REMEDY
                + "'";
    }

    private static String isStatic(String group) {
        return "(dyn(" + group + ").?spec.?staticProvidedAPIs.orValue(false) == true)";
    }

    private static String unchanged(String field) {
        return "dyn(object).?%1$s == dyn(oldObject).?%1$s".formatted(field);
    }

    /**
     * The manager acts on these keys. For example, a CSV annotation names the bundle that its objects are restored
     * from.
     */
    private static String reservedUnchanged(String field) {
        String kept = "%1$s.metadata.?%3$s.orValue({}).all(key, !key.matches('%4$s')"
                + " || %1$s.metadata.%3$s[?key] == %2$s.metadata.?%3$s[?key])";
        return kept.formatted("object", "oldObject", field, RESERVED_KEYS) + " && "
                + kept.formatted("oldObject", "object", field, RESERVED_KEYS);
    }
}
