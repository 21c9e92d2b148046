package dev.jolm.engine.group;

import static dev.jolm.engine.group.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.render.RenderConfig;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class GrantTest {
    private static final String OWNED =
            "olm.owner: a.v1, olm.owner.namespace: home, olm.owner.kind: ClusterServiceVersion";
    private static final String RULE = "{verbs: [get], apiGroups: [''], resources: [pods]}";
    private static final ClusterServiceVersion CSV = Fixtures.csv(
            "home", "spec: {install: {spec: {permissions: [{serviceAccountName: sa, rules: [" + RULE + "]}]}}}");
    private static final KubeObject ROLE = object(
            "{metadata: {name: r, namespace: home, labels: {%s}, annotations: {jolm.dev/package: a}}, rules: [%s]}"
                    .formatted(OWNED, RULE));
    private static final KubeObject BINDING = object(
            "{metadata: {name: b, namespace: home, labels: {%s}}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: sa}]}"
                    .formatted(OWNED));

    private final CsvRoleWithBindings grant =
            CsvRoleWithBindings.of(CSV, List.of(ROLE), List.of(BINDING)).get(0);

    @Test
    void promotesToTheWholeCluster() {
        String metadata =
                "labels: {" + OWNED + ", olm.managed: 'true'}, annotations: {jolm.dev/derived-for: home/a.v1}";

        assertThat(grant.in(TargetNamespaceCalculator.ALL, RenderConfig.DEFAULT.existing()))
                .containsExactly(Yaml.object("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: r, %s}
                rules: [%s, {verbs: [get, list, watch], apiGroups: [''], resources: [namespaces]}]
                """.formatted(metadata, RULE)), Yaml.object("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: b, %s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: r}
                subjects: [{kind: ServiceAccount, name: sa, namespace: home}]
                """.formatted(metadata)));
    }

    @Test
    void copiesIntoATargetUnderOtherNamesIfSomeoneElseHasOne() {
        String suffix = "-" + Hashes.fnv1a("home/a.v1");
        Resource foreign = object("{metadata: {name: b, namespace: there}}");
        List<KubeObject> copies =
                grant
                        .in(
                                "there",
                                (kind, key) -> Optional.of(foreign)
                                        .filter(live -> live.key().equals(key)))
                        .stream()
                        .map(KubeObject::new)
                        .toList();

        assertThat(copies)
                .extracting(Resource::describe)
                .containsExactly("Role there/r" + suffix, "RoleBinding there/b" + suffix);
        assertThat(copies.get(0).json().get("rules")).isEqualTo(ROLE.json().get("rules"));
        assertThat(copies.get(1).text("/roleRef/name")).isEqualTo("r" + suffix);
        assertThat(copies).allSatisfy(copy -> {
            assertThat(copy.labels())
                    .containsEntry("olm.owner.namespace", "there")
                    .containsEntry("olm.copiedFrom", "home");
            assertThat(CsvRoleWithBindings.csvOf(copy)).contains(CSV.key());
        });
    }

    @Test
    void aRoleThatTheBundleShipsAsAFileStaysInItsNamespace() {
        var shipped = new KubeObject(ROLE.json()
                .deepCopy()
                .set(
                        "rules",
                        Yaml.object("rules: [{verbs: [get], apiGroups: [''], resources: [secrets]}]")
                                .get("rules")));

        assertThat(CsvRoleWithBindings.of(CSV, List.of(shipped), List.of(BINDING)))
                .isEmpty();
    }

    @Test
    void recognisesWhatUpstreamPromoted() {
        var hashed = new CsvRoleWithBindings(
                CSV.key(), object("metadata: {name: r, labels: {olm.permissions.hash: h}}"), List.of());

        assertThat(hashed.wasPromotedTo(object("metadata: {name: r, labels: {olm.permissions.hash: h}}")))
                .isTrue();
        assertThat(hashed.wasPromotedTo(object("metadata: {name: other, labels: {olm.permissions.hash: h}}")))
                .isFalse();
        assertThat(hashed.wasPromotedTo(object("metadata: {name: r, labels: {olm.permissions.hash: other}}")))
                .isFalse();
        assertThat(grant.wasPromotedTo(object("metadata: {name: r}"))).isFalse();
    }

    @Test
    void aRoleThatATenantLabelsGivesNoMoreThanTheCsvDeclaresAndOnlyToItsAccounts() {
        KubeObject role = object(
                "{metadata: {name: r, namespace: home, labels: {%s, rbac.authorization.k8s.io/aggregate-to-view: 'true'}}, rules: [{verbs: ['*'], apiGroups: ['*'], resources: ['*']}]}"
                        .formatted(OWNED));
        var binding = new KubeObject(BINDING.json().deepCopy());
        binding.json()
                .withArrayProperty("subjects")
                .add(Yaml.object("{kind: User, name: sa}"))
                .add(Yaml.object("{kind: ServiceAccount, name: sa, namespace: other}"));

        List<ObjectNode> derived = CsvRoleWithBindings.of(CSV, List.of(role), List.of(binding))
                .get(0)
                .in("there", RenderConfig.DEFAULT.existing());

        assertThat(derived.get(0).get("rules")).containsExactly(Yaml.object(RULE));
        assertThat(derived.get(0).at("/metadata/labels").toString()).doesNotContain("aggregate");
        assertThat(derived.get(1).get("subjects"))
                .containsExactly(Yaml.object("{kind: ServiceAccount, name: sa, namespace: home}"));
    }
}
