package dev.jolm.engine.permission;

import dev.jolm.api.v0.CsvSpec.PolicyRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One verb on one resource, which is the unit in which permissions are compared.
 *
 * @param resource a resource, or a non-resource URL
 * @param name the resource name that it is limited to; empty for all
 */
record AtomicPermission(Scope scope, Kind kind, String group, String resource, String name, String verb) {
    enum Kind {
        RESOURCE,
        URL,
        /** A binding to a role whose rules are unknown. {@code resource} names the role. */
        UNKNOWN_ROLE
    }

    /** Who has a permission, and in which namespace. An empty namespace means cluster-wide. */
    record Scope(String holder, String namespace) {
        boolean isClusterWide() {
            return namespace.isEmpty();
        }

        /** This scope and the scopes that include it. */
        Stream<Scope> andWider() {
            return Stream.of(this, new Scope(holder, "")).distinct();
        }
    }

    /** Built-in cluster-scoped resources, on which a namespaced grant has no effect. */
    private static final Set<String> CLUSTER_SCOPED = Set.of(
            "nodes.",
            "persistentvolumes.",
            "customresourcedefinitions.apiextensions.k8s.io",
            "apiservices.apiregistration.k8s.io",
            "mutatingwebhookconfigurations.admissionregistration.k8s.io",
            "validatingwebhookconfigurations.admissionregistration.k8s.io",
            "certificatesigningrequests.certificates.k8s.io",
            "clusterrolebindings.rbac.authorization.k8s.io",
            "storageclasses.storage.k8s.io",
            "tokenreviews.authentication.k8s.io",
            "subjectaccessreviews.authorization.k8s.io");

    /** An upper bound on the number of permissions that a rule expands to. */
    static double countIn(PolicyRule rule) {
        return rule.verbs().size()
                * (rule.nonResourceURLs().size()
                        + (double) rule.apiGroups().size()
                                * rule.resources().size()
                                * names(rule).size());
    }

    static List<AtomicPermission> in(PolicyRule rule, Scope scope) {
        List<AtomicPermission> permissions = new ArrayList<>();
        for (String verb : rule.verbs()) {
            rule.nonResourceURLs()
                    .forEach(url -> permissions.add(new AtomicPermission(scope, Kind.URL, "", url, "", verb)));
            for (String group : rule.apiGroups()) {
                for (String resource : rule.resources()) {
                    names(rule)
                            .forEach(name -> permissions.add(
                                    new AtomicPermission(scope, Kind.RESOURCE, group, resource, name, verb)));
                }
            }
        }
        return permissions.stream().filter(AtomicPermission::hasEffect).toList();
    }

    private static List<String> names(PolicyRule rule) {
        return rule.resourceNames().isEmpty() ? List.of("") : rule.resourceNames();
    }

    private boolean hasEffect() {
        return scope.isClusterWide()
                || (kind == Kind.RESOURCE && !CLUSTER_SCOPED.contains(resource.split("/", 2)[0] + "." + group));
    }

    PolicyRule rule() {
        return kind == Kind.URL
                ? new PolicyRule(List.of(verb), List.of(), List.of(), List.of(), List.of(resource))
                : new PolicyRule(
                        List.of(verb),
                        List.of(group),
                        List.of(resource),
                        name.isEmpty() ? List.of() : List.of(name),
                        List.of());
    }
}
