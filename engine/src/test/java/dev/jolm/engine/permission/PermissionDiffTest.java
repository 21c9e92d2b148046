package dev.jolm.engine.permission;

import static dev.jolm.engine.permission.Releases.clusterWide;
import static dev.jolm.engine.permission.Releases.csv;
import static dev.jolm.engine.permission.Releases.group;
import static dev.jolm.engine.permission.Releases.rules;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionDiffTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            get,list - pods,services;  list - services,pods & get - pods & get - services;
            * * *;                     get apps deployments;
            get - pods;                get,list - pods,services;  list on pods cluster-wide & get, list on services cluster-wide
            get - pods;                get - pods/log;            get on pods/log cluster-wide
            get apps */scale;          get apps deployments/scale;
            get - pods/*;              get - pods/log;            get on pods/log cluster-wide
            get - pods a;              get - pods a,b,c;          get on pods named b, c cluster-wide
            get - pods a;              get - pods;                get on pods cluster-wide
            get - pods;                get - pods a;
            get /metrics/*;            get /metrics/a,/healthz;   get on /healthz cluster-wide
            get * *;                   get /healthz;              get on /healthz cluster-wide
            get apps deployments;      * apps deployments & list apps deployments; every verb on deployments.apps cluster-wide
            """)
    void gainsOnlyWhatWasNotCovered(String before, String after, String gained) {
        var change = Releases.change(clusterWide(rules(before)), clusterWide(rules(after)));

        assertThat(change.gained().stream().map(PermissionSummaryLine::describe).collect(joining(" & ")))
                .isEqualTo(Objects.toString(gained, ""));
        assertThat(Releases.change(clusterWide(rules(after)), clusterWide(rules(before)))
                        .lost())
                .isEqualTo(change.gained());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            * * *;                                                   full control
            list - *;                                                including Secrets
            watch - secrets;                                         read Secrets
            get * secrets mine;                                      read Secrets
            * rbac.authorization.k8s.io clusterroles;                any permission
            bind rbac.authorization.k8s.io roles;                    bind roles
            impersonate - serviceaccounts;                           impersonate other identities
            create - serviceaccounts/token;                          tokens
            get - nodes/proxy;                                       kubelet
            create - */exec;                                         exec into or connect to running pods
            patch apps daemonsets;                                   run pods
            create admissionregistration.k8s.io mutatingwebhookconfigurations; intercept
            update certificates.k8s.io certificatesigningrequests/approval;    certificates
            get example.com *;                                       wildcard
            """)
    void marksWhatIsDangerousAndPutsItFirst(String rule, String reason) {
        List<PermissionSummaryLine> gained =
                clusterWide(rules("get /a & " + rule)).minus(EffectivePermissions.NONE);

        assertThat(gained).hasSize(2);
        assertThat(gained.get(0).danger()).contains(reason);
        assertThat(gained.get(1).isDangerous()).isFalse();
    }

    @Test
    void leavesEverydayRightsUnmarked() {
        assertThat(clusterWide(
                                rules(
                                        "get,list,watch -,apps pods,nodes,deployments & * example.com widgets & create - events"))
                        .minus(EffectivePermissions.NONE))
                .isNotEmpty()
                .noneMatch(PermissionSummaryLine::isDangerous);
    }

    @Test
    void promotesPermissionsAsTheGroupDoes() {
        var release = csv("op", rules("get - pods,nodes"), List.of());
        var some = EffectivePermissions.of(release, List.of(), group("a", "b"), ExistingRoleLookup.NONE);
        var all = EffectivePermissions.of(release, List.of(), group(), ExistingRoleLookup.NONE);

        assertThat(described(some)).containsExactly("get on pods in namespaces a, b, home");
        assertThat(described(all))
                .containsExactly("get, list, watch on namespaces cluster-wide", "get on nodes, pods cluster-wide");
        assertThat(some.minus(all)).isEmpty();
        assertThat(clusterWide(rules("get - pods")).minus(all)).isEmpty();
        assertThat(clusterWide(rules("get - pods")).minus(some)).hasSize(1);
    }

    @Test
    void followsShippedBindingsAndAggregation() {
        KubeObject monitoring = role("monitoring", null);
        monitoring
                .json()
                .withArray("/aggregationRule/clusterRoleSelectors")
                .addObject()
                .putObject("matchLabels")
                .put("scraped", "yes");
        List<KubeObject> existing = List.of(role("view", "get - configmaps"), monitoring);
        List<KubeObject> shipped = List.of(
                role("unbound", "delete - pods"),
                labelled(
                        role("viewer", "get example.com widgets"),
                        "rbac.authorization.k8s.io/aggregate-to-view",
                        "true"),
                labelled(role("metrics", "get /metrics"), "scraped", "yes"),
                binding(BuiltInTypes.ROLE_BINDING, "view", "ServiceAccount", "op"),
                binding(BuiltInTypes.CLUSTER_ROLE_BINDING, "monitoring", "Group", "system:authenticated"),
                binding(BuiltInTypes.CLUSTER_ROLE_BINDING, "absent", "ServiceAccount", "op"));

        var permissions = EffectivePermissions.of(
                csv("op", List.of(), List.of()),
                shipped,
                group("home"),
                namespace -> namespace.isEmpty() ? existing : List.of());

        assertThat(described(permissions))
                .containsExactly(
                        "every verb on whatever ClusterRole absent allows cluster-wide",
                        "get on /metrics cluster-wide for Group system:authenticated",
                        "get on /metrics cluster-wide for holders of ClusterRole monitoring",
                        "get on widgets.example.com cluster-wide for holders of ClusterRole view",
                        "get on configmaps in namespace home");
    }

    @Test
    void refusesRulesThatMultiplyWithoutEnd() {
        String many = IntStream.range(0, 1000).mapToObj(i -> "x" + i).collect(joining(","));

        assertThatThrownBy(() -> clusterWide(rules(many + " " + many + " " + many)))
                .hasMessageContaining("too many to compare");
    }

    private static List<String> described(EffectivePermissions permissions) {
        return permissions.minus(EffectivePermissions.NONE).stream()
                .map(PermissionSummaryLine::describe)
                .toList();
    }

    private static KubeObject role(String name, String rules) {
        return new KubeObject(BuiltInTypes.CLUSTER_ROLE.newObject("", name).set("rules", Json.tree(rules(rules))));
    }

    private static KubeObject labelled(KubeObject role, String key, String value) {
        role.json().withObject("/metadata/labels").put(key, value);
        return role;
    }

    private static KubeObject binding(ApiType type, String role, String kind, String subject) {
        ObjectNode binding = type.newObject("home", role);
        binding.putObject("roleRef").put("kind", "ClusterRole").put("name", role);
        binding.putArray("subjects")
                .addObject()
                .put("kind", kind)
                .put("name", subject)
                .put("namespace", "home");
        return new KubeObject(binding);
    }
}
