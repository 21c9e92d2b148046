package dev.jolm.engine.permission;

import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Permissions that allow privilege escalation or have other wide effects, most severe first. */
final class DangerousPermissionClassifier {
    private static final String WRITE = "create update patch";
    private static final String RBAC = "rbac.authorization.k8s.io";

    private record Danger(String reason, Predicate<AtomicPermission> test) {}

    private static final List<Danger> ALL = List.of(
            new Danger(
                    "full control of all resources",
                    permission -> isOnAll(permission)
                            && permission.group().equals("*")
                            && permission.verb().equals("*")),
            new Danger(
                    "covers all resources, including Secrets",
                    permission -> isOnAll(permission) && List.of("", "*").contains(permission.group())),
            on("can add any permission to a role", "escalate", RBAC, "roles clusterroles"),
            on("can bind roles with permissions that it does not have", "bind", RBAC, "roles clusterroles"),
            on(
                    "can impersonate other identities",
                    "impersonate",
                    "core authentication.k8s.io",
                    "users groups serviceaccounts uids userextras/scopes"),
            on("can read Secrets", "get list watch", "core", "secrets"),
            on("can create ServiceAccount tokens", "create", "core", "serviceaccounts/token"),
            on("can write Secrets, and so obtain ServiceAccount tokens", WRITE, "core", "secrets"),
            onCluster("can run commands in any pod through the kubelet", "get create", "core", "nodes/proxy"),
            on(
                    "can exec into or connect to running pods",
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
                    "can run pods as any ServiceAccount in their namespace",
                    WRITE,
                    "core apps batch",
                    "pods replicationcontrollers deployments daemonsets statefulsets replicasets jobs cronjobs"),
            on(
                    "can grant its permissions to others, and revoke theirs",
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
            on(
                    "can relax a namespace's Pod Security level, or delete the namespace",
                    "update patch delete",
                    "core",
                    "namespaces"),
            on(
                    "can run privileged pods",
                    "use",
                    "security.openshift.io policy",
                    "securitycontextconstraints podsecuritypolicies"),
            new Danger(
                    "that role does not exist yet, so its rules are unknown",
                    permission -> permission.kind() == AtomicPermission.Kind.UNKNOWN_ROLE),
            new Danger(
                    "is granted to everyone",
                    permission -> permission
                            .scope()
                            .holder()
                            .matches("Group system:((un)?authenticated|serviceaccounts)|User system:anonymous")),
            new Danger(
                    "a wildcard also covers anything added later",
                    permission -> permission.group().equals("*")
                            || permission.resource().startsWith("*")));

    private DangerousPermissionClassifier() {}

    /** The most severe reason that applies to any of the permissions; empty if none does. */
    static String of(List<AtomicPermission> permissions) {
        return ALL.stream()
                .filter(danger -> permissions.stream().anyMatch(danger.test))
                .map(Danger::reason)
                .findFirst()
                .orElse("");
    }

    /** Lower is more severe. The empty reason comes last. */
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

    /** Matches a permission that allows any of these verbs on any of these resources, even on a single object. */
    private static Danger on(String reason, String verbs, String groups, String resources) {
        List<String> apiGroups = Stream.of(groups.split(" "))
                .map(group -> group.equals("core") ? "" : group)
                .toList();
        List<AtomicPermission> dangerous = AtomicPermission.in(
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
            return dangerous.stream().anyMatch(one -> PolicyRuleCoverage.covers(held, one.rule()));
        });
    }
}
