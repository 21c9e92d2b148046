package dev.jolm.engine.permission;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import dev.jolm.engine.render.RenderedBundle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Collects the RBAC rules that an OperatorGroup's ServiceAccount needs to install releases. Outside the operator's
 * namespace, writes are limited to the names of the objects, so that the ServiceAccount cannot change anyone else's.
 */
public final class InstallerRuleCollector {
    private static final List<String> WRITE = List.of("create", "patch", "delete");

    private record Target(String namespace, List<String> verbs, String group, String resource) {}

    private final String operatorNamespace;
    private final Function<Gvk, Optional<ApiType>> types;
    private final Map<Target, Set<String>> writes = new LinkedHashMap<>();
    private final Map<String, Set<PolicyRule>> held = new HashMap<>();

    /** @param types the kinds that the cluster serves */
    public InstallerRuleCollector(String operatorNamespace, Function<Gvk, Optional<ApiType>> types) {
        this.operatorNamespace = operatorNamespace;
        this.types = types;
        write(ClusterServiceVersion.TYPE, operatorNamespace, "", WRITE);
    }

    /** For the Subscription that an InstallPlan creates for a dependency. */
    public void addDependency() {
        write(Subscription.TYPE, operatorNamespace, "", List.of("create"));
    }

    /**
     * @param crds whether the ServiceAccount writes the CRDs
     * @param targets whether it writes the RBAC in the target namespaces
     */
    public void add(RenderedBundle bundle, boolean crds, boolean targets) {
        Set<String> rolesForUsers = bundle.apiRoles().stream()
                .map(role -> new KubeObject(role).describe())
                .collect(toSet());
        List<Resource> objects = bundle.all().stream()
                .filter(object -> !rolesForUsers.contains(object.describe()))
                .filter(object -> targets
                        || object.annotation(CsvRoleWithBindings.DERIVED_FOR).isEmpty())
                .filter(object -> !BuiltInTypes.CRD.matches(object.gvk()))
                .toList();
        for (Resource object : objects) {
            BundleObjectKind.of(object.gvk())
                    .map(BundleObjectKind::type)
                    .or(() -> types.apply(object.gvk()))
                    .ifPresent(type -> write(type, object.namespace(), object.name(), WRITE));
            addEscalation(object, objects);
        }
        ConversionWebhookRenderer.crds(bundle.csv()).forEach(crd -> write(BuiltInTypes.CRD, "", crd, List.of("patch")));
        if (crds) {
            Stream.concat(
                            bundle.bundleObjects().stream()
                                    .filter(BundleObject::isCrd)
                                    .map(Resource::name),
                            bundle.csv().spec().ownedCrds().stream().map(CsvSpec.CrdDescription::name))
                    .forEach(crd -> write(BuiltInTypes.CRD, "", crd, List.of("create", "patch")));
        }
    }

    /** The API server lets a client grant only what it holds itself, or a role that it may {@code bind}. */
    private void addEscalation(Resource object, List<Resource> release) {
        if (BuiltInTypes.ROLE.matches(object.gvk()) || BuiltInTypes.CLUSTER_ROLE.matches(object.gvk())) {
            held.computeIfAbsent(object.namespace(), any -> new LinkedHashSet<>())
                    .addAll(RbacObjectHelpers.rules(object));
            if (object.json().has("aggregationRule")) {
                write(BuiltInTypes.CLUSTER_ROLE, "", object.name(), List.of("escalate", "bind"));
            }
        } else if (object.json().has("roleRef")) {
            ObjectKey role = RbacObjectHelpers.roleOf(object);
            ApiType type = role.namespace().isEmpty() ? BuiltInTypes.CLUSTER_ROLE : BuiltInTypes.ROLE;
            if (release.stream()
                    .noneMatch(own -> type.matches(own.gvk()) && own.key().equals(role))) {
                held.computeIfAbsent(object.namespace(), any -> new LinkedHashSet<>())
                        .add(RbacObjectHelpers.rule(
                                List.of("bind"), RbacObjectHelpers.GROUP, type.plural(), role.name()));
            }
        }
    }

    private void write(ApiType type, String namespace, String name, List<String> verbs) {
        Set<String> names = writes.computeIfAbsent(
                new Target(namespace, verbs, type.gvk().group(), type.plural()), any -> new TreeSet<>());
        if (!namespace.equals(operatorNamespace)) {
            names.add(name);
        }
    }

    /** By namespace, where the empty one is the whole cluster. No rule repeats what an earlier or wider one allows. */
    public Map<String, List<PolicyRule>> rules() {
        Map<String, List<PolicyRule>> wanted = new TreeMap<>();
        writes.forEach((target, names) -> wanted.computeIfAbsent(target.namespace, any -> new ArrayList<>())
                .add(RbacObjectHelpers.rule(
                        target.verbs, target.group, target.resource, names.toArray(String[]::new))));
        held.forEach((namespace, rules) ->
                wanted.computeIfAbsent(namespace, any -> new ArrayList<>()).addAll(rules));
        List<PolicyRule> clusterWide = List.copyOf(wanted.getOrDefault("", List.of()));
        wanted.replaceAll((namespace, rules) -> {
            List<PolicyRule> granted = new ArrayList<>(namespace.isEmpty() ? List.of() : clusterWide);
            return rules.stream()
                    .filter(rule -> !PolicyRuleCoverage.covers(granted, rule) && granted.add(rule))
                    .toList();
        });
        wanted.values().removeIf(List::isEmpty);
        return wanted;
    }
}
