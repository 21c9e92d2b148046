package dev.jolm.engine.permission;

import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.engine.rbac.PolicyRules;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The permissions that lead to more than they seem to, the gravest first. */
final class DangerousPermissions {
    private static final String WRITE = "create update patch";
    private static final String RBAC = "rbac.authorization.k8s.io";

    private record Danger(String reason, Predicate<AtomicPermission> test) {}

    private static final List<Danger> ALL = List.of(
            new Danger(
                    "full control of everything",
                    permission -> isOnAll(permission)
                            && permission.group().equals("*")
                            && permission.verb().equals("*")),
            new Danger(
                    "covers every resource, Secrets among them",
                    permission -> isOnAll(permission) && List.of("", "*").contains(permission.group())),
            on("can give a role any permission", "escalate", RBAC, "roles clusterroles"),
            on("can bind roles that it does not hold", "bind", RBAC, "roles clusterroles"),
            on(
                    "can act as someone else",
                    "impersonate",
                    "core authentication.k8s.io",
                    "users groups serviceaccounts uids userextras/scopes"),
            on("can read Secrets", "get list watch", "core", "secrets"),
            on("can get tokens of service accounts", "create", "core", "serviceaccounts/token"),
            on("can write Secrets, and so get tokens of service accounts", WRITE, "core", "secrets"),
            onCluster("can run commands in any pod through the kubelet", "get create", "core", "nodes/proxy"),
            on(
                    "can enter running pods",
                    "get " + WRITE,
                    "core",
                    "pods/exec pods/attach pods/portforward pods/ephemeralcontainers"),
            onCluster(
                    "can intercept and change API requests",
                    WRITE + " delete",
                    "admissionregistration.k8s.io",
                    "mutatingwebhookconfigurations validatingwebhookconfigurations mutatingadmissionpolicies "
                            + "mutatingadmissionpolicybindings validatingadmissionpolicies validatingadmissionpolicybindings"),
            onCluster(
                    "can approve or sign client certificates",
                    "update patch approve sign",
                    "certificates.k8s.io",
                    "certificatesigningrequests/approval signers"),
            on(
                    "can run pods as any service account there",
                    WRITE,
                    "core apps batch",
                    "pods replicationcontrollers deployments daemonsets statefulsets replicasets jobs cronjobs"),
            on(
                    "can pass its permissions on, and take others' away",
                    WRITE + " delete",
                    RBAC,
                    "roles rolebindings clusterroles clusterrolebindings"),
            on(
                    "can install other operators",
                    WRITE,
                    "operators.coreos.com",
                    "subscriptions clusterserviceversions installplans catalogsources operatorgroups"),
            onCluster(
                    "can redefine or remove APIs",
                    "update patch delete",
                    "apiextensions.k8s.io apiregistration.k8s.io",
                    "customresourcedefinitions apiservices"),
            onCluster("can mount a node's files through a volume", WRITE, "core", "persistentvolumes"),
            onCluster("can change or remove nodes", "update patch delete", "core", "nodes"),
            on("can relax a namespace's pod security, or delete it", "update patch delete", "core", "namespaces"),
            on(
                    "can run privileged pods",
                    "use",
                    "security.openshift.io policy",
                    "securitycontextconstraints podsecuritypolicies"),
            new Danger(
                    "that role does not exist yet, so its rules are not known",
                    permission -> permission.kind() == AtomicPermission.Kind.UNKNOWN_ROLE),
            new Danger(
                    "is granted to everyone",
                    permission -> permission
                            .scope()
                            .holder()
                            .matches("Group system:((un)?authenticated|serviceaccounts)|User system:anonymous")),
            new Danger(
                    "a wildcard also covers what is added later",
                    permission -> permission.group().equals("*")
                            || permission.resource().startsWith("*")));

    private DangerousPermissions() {}

    /** The gravest reason that applies to any of the permissions; empty if none does. */
    static String of(List<AtomicPermission> permissions) {
        return ALL.stream()
                .filter(danger -> permissions.stream().anyMatch(danger.test))
                .map(Danger::reason)
                .findFirst()
                .orElse("");
    }

    /** Lower is graver; no danger comes last. */
    static int rank(String reason) {
        return (int)
                ALL.stream().takeWhile(danger -> !danger.reason.equals(reason)).count();
    }

    private static boolean isOnAll(AtomicPermission permission) {
        return permission.kind() == AtomicPermission.Kind.RESOURCE
                && permission.resource().equals("*")
                && permission.name().isEmpty();
    }

    private static Danger onCluster(String reason, String verbs, String groups, String resources) {
        return new Danger(
                reason,
                on(reason, verbs, groups, resources)
                        .test
                        .and(permission -> permission.scope().isClusterWide()));
    }

    /** Applies to a permission that allows any of these verbs on any of these resources, if only on one object. */
    private static Danger on(String reason, String verbs, String groups, String resources) {
        List<String> apiGroups = Stream.of(groups.split(" "))
                .map(group -> group.equals("core") ? "" : group)
                .toList();
        List<AtomicPermission> feared = AtomicPermission.in(
                new PolicyRule(
                        List.of(verbs.split(" ")), apiGroups, List.of(resources.split(" ")), List.of(), List.of()),
                new AtomicPermission.Scope("", ""));
        return new Danger(reason, permission -> {
            if (permission.kind() != AtomicPermission.Kind.RESOURCE
                    || !(permission.group().equals("*") || apiGroups.contains(permission.group()))) {
                return false;
            }
            List<PolicyRule> held = List.of(new AtomicPermission(
                            permission.scope(),
                            permission.kind(),
                            permission.group(),
                            permission.resource(),
                            "",
                            permission.verb())
                    .rule());
            return feared.stream().anyMatch(one -> PolicyRules.covers(held, one.rule()));
        });
    }
}
