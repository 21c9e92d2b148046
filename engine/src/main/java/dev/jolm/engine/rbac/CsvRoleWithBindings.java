package dev.jolm.engine.rbac;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * One of a CSV's permission Roles with its bindings, from which its RBAC in other namespaces is derived.
 *
 * @param owner the CSV, in the form that owner labels use
 */
public record CsvRoleWithBindings(ObjectKey owner, Resource role, List<Resource> bindings) {
    /** The extra rule for an operator that watches all namespaces. */
    public static final CsvSpec.PolicyRule READ_NAMESPACES =
            RbacObjectHelpers.rule(RbacObjectHelpers.READ, "", "namespaces");

    /** Set on the roles and bindings that are generated from a CSV's permissions. */
    public static final String HASH = "olm.permissions.hash";

    /** Set on a role or binding in a target namespace, to name the CSV that it was derived for. */
    public static final String DERIVED_FOR = Labels.JOLM_PREFIX + "derived-for";

    private static final String MADE_BY_PLAN = Labels.JOLM_PREFIX + "package";
    private static final String APPLIED = Labels.JOLM_PREFIX + "applied";

    /** The grants among the Roles and RoleBindings in a CSV's namespace. */
    public static List<CsvRoleWithBindings> of(
            ClusterServiceVersion csv, List<? extends Resource> roles, List<? extends Resource> bindings) {
        ObjectKey owner = Labels.ownerKey(csv.key());
        return roles.stream()
                .filter(role -> isSource(role, owner) && holdsPermissions(role, csv))
                .map(role -> new CsvRoleWithBindings(
                        owner,
                        withDeclaredRules(role, csv),
                        bindings.stream()
                                .filter(binding -> isSource(binding, owner)
                                        && RbacObjectHelpers.roleOf(binding).equals(role.key()))
                                .map(binding -> withDeclaredAccounts(binding, csv))
                                .toList()))
                .toList();
    }

    /** The CSV that a source or derived RBAC object belongs to, in the form that owner labels use. */
    public static Optional<ObjectKey> csvOf(Resource object) {
        return object.annotation(DERIVED_FOR)
                .map(ObjectKey::parse)
                .or(() -> Labels.owner(object, ClusterServiceVersion.TYPE)
                        .map(owner -> new ObjectKey(
                                object.label(Labels.COPIED_FROM).orElse(owner.namespace()), owner.name())));
    }

    /** Whether an object is marked as derived from a grant. */
    public static boolean isDerived(Resource object) {
        return object.annotation(DERIVED_FOR).isPresent()
                || object.label(Labels.COPIED_FROM).isPresent();
    }

    /**
     * Whether upstream OLM promoted this grant to the given object, which is recognisable only by its source's name and
     * hash.
     */
    public boolean wasPromotedTo(Resource object) {
        return object.namespace().isEmpty()
                && object.label(HASH).isPresent()
                && Stream.concat(Stream.of(role), bindings.stream())
                        .anyMatch(source -> source.name().equals(object.name())
                                && source.label(HASH).equals(object.label(HASH)));
    }

    /** Whether an object was derived from this grant, by jolm or by upstream OLM. */
    public boolean isSourceOf(Resource object) {
        return isDerived(object) || wasPromotedTo(object);
    }

    /**
     * The role and then its bindings for one target namespace, or cluster-wide if the namespace is empty. They use the
     * source's names unless one is taken, for example by the same operator in another namespace.
     */
    public List<ObjectNode> in(String target, BiFunction<Gvk, ObjectKey, Optional<Resource>> existing) {
        List<ObjectNode> plain = withSuffix(target, "");
        boolean free = plain.stream()
                .map(KubeObject::new)
                .flatMap(object -> existing.apply(object.gvk(), object.key()).stream())
                .allMatch(live -> csvOf(live).equals(Optional.of(owner)) && isSourceOf(live));
        return free ? plain : withSuffix(target, "-" + Hashes.fnv1a(owner.toString()));
    }

    private List<ObjectNode> withSuffix(String target, String suffix) {
        boolean everywhere = target.isEmpty();
        ApiType roleType = everywhere ? BuiltInTypes.CLUSTER_ROLE : BuiltInTypes.ROLE;
        ApiType bindingType = everywhere ? BuiltInTypes.CLUSTER_ROLE_BINDING : BuiltInTypes.ROLE_BINDING;
        ObjectNode derivedRole = derive(role, roleType, target, suffix);
        // Copied verbatim, because their hash must not depend on how a record serialises them.
        ArrayNode rules = derivedRole.putArray("rules");
        role.json().path("rules").forEach(rules::add);
        if (everywhere) {
            rules.add(Json.tree(READ_NAMESPACES));
        }
        List<ObjectNode> objects = new ArrayList<>(List.of(derivedRole));
        for (Resource binding : bindings) {
            objects.add(RbacObjectHelpers.bind(
                    derive(binding, bindingType, target, suffix),
                    roleType,
                    role.name() + suffix,
                    RbacObjectHelpers.subjects(binding)));
        }
        return objects;
    }

    private ObjectNode derive(Resource source, ApiType type, String target, String suffix) {
        ObjectNode object = type.newObject(target, source.name() + suffix);
        object.withObject("/metadata/annotations").put(DERIVED_FOR, owner.toString());
        ObjectNode labels = object.withObject("/metadata/labels");
        source.labels().forEach((key, value) -> {
            if (!key.contains("aggregate-to-")) {
                labels.put(key, value);
            }
        });
        if (type.namespaced()) {
            labels.put(Labels.OWNER_NAMESPACE, target).put(Labels.COPIED_FROM, owner.namespace());
        }
        return Labels.managed(object);
    }

    /**
     * A namespace admin can edit the Role, and must not gain permissions in other namespaces beyond those the CSV
     * declares.
     */
    private static Resource withDeclaredRules(Resource role, ClusterServiceVersion csv) {
        List<CsvSpec.PolicyRule> declared = csv.spec().permissions().stream()
                .flatMap(permission -> permission.rules().stream())
                .distinct()
                .toList();
        List<CsvSpec.PolicyRule> held = RbacObjectHelpers.rules(role);
        if (held.stream().allMatch(rule -> PolicyRuleCoverage.covers(declared, rule))) {
            return role;
        }
        return new KubeObject(RbacObjectHelpers.withRules(
                role.json().deepCopy(),
                declared.stream()
                        .filter(rule -> PolicyRuleCoverage.covers(held, rule))
                        .toList()));
    }

    /** A subject's namespace defaults to its binding's, so a binding in another namespace must set it explicitly. */
    private static Resource withDeclaredAccounts(Resource binding, ClusterServiceVersion csv) {
        Set<String> accounts = csv.spec().permissions().stream()
                .map(CsvSpec.Permission::serviceAccountName)
                .collect(toSet());
        List<Subject> declared = RbacObjectHelpers.subjects(binding).stream()
                .filter(subject -> BuiltInTypes.SERVICE_ACCOUNT.kind().equals(subject.getKind())
                        && accounts.contains(subject.getName())
                        && List.of("", csv.namespace()).contains(Objects.toString(subject.getNamespace(), "")))
                .toList();
        declared.forEach(subject -> subject.setNamespace(csv.namespace()));
        return new KubeObject(Json.shallowCopy(binding.json()).set("subjects", Json.tree(declared)));
    }

    private static boolean isSource(Resource object, ObjectKey owner) {
        return object.namespace().equals(owner.namespace())
                && !isDerived(object)
                && csvOf(object).equals(Optional.of(owner));
    }

    /** A CSV's other Roles, such as those that its bundle ships as manifests, apply only in its own namespace. */
    private static boolean holdsPermissions(Resource role, ClusterServiceVersion csv) {
        return isPermissionsRole(role, csv)
                || (role.annotation(MADE_BY_PLAN).isEmpty()
                        && role.annotation(APPLIED).isEmpty());
    }

    /** Whether a Role was generated from an entry in the CSV's {@code permissions}, or equals one. */
    public static boolean isPermissionsRole(Resource role, ClusterServiceVersion csv) {
        return role.label(HASH).isPresent()
                || csv.spec().permissions().stream()
                        .anyMatch(permission ->
                                Json.tree(permission.rules()).equals(role.json().path("rules")));
    }
}
