package dev.jolm.engine.group;

import static dev.jolm.engine.group.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.rbac.ProvidedApiRoleRenderer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UserRolesTest {
    private static final KubeObject DEFINITION = object(
            "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.packages.operators.coreos.com, uid: u}}");

    @Test
    void anAggregatedApiHasThreeRolesNamedForItsPlural() {
        ClusterServiceVersion csv = Fixtures.csv(
                "olm",
                "spec: {apiservicedefinitions: {owned: [{name: packagemanifests, group: packages.operators.coreos.com, version: v1, kind: PackageManifest}]}}");
        ProvidedApiRoleRenderer.Api api = ProvidedApiRoleRenderer.apis(csv).get(0);

        List<ObjectNode> roles = ProvidedApiRoleRenderer.of(api.stem(), Map.of(api, DEFINITION));

        assertThat(api.definition()).isEqualTo(DEFINITION.name());
        assertThat(roles).hasSize(3).last().isEqualTo(Yaml.object("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata:
                  name: packagemanifests-v1-view
                  labels:
                    olm.managed: 'true'
                    rbac.authorization.k8s.io/aggregate-to-view: 'true'
                    olm.opgroup.permissions/aggregate-to-4bca9f23e412d79d-view: 'true'
                  ownerReferences:
                  - {apiVersion: apiregistration.k8s.io/v1, kind: APIService, name: v1.packages.operators.coreos.com, uid: u, controller: false, blockOwnerDeletion: false}
                rules: [{verbs: [get, list, watch], apiGroups: [packages.operators.coreos.com], resources: [packagemanifests]}]
                """));
    }

    @Test
    void aCrdHasAFourthForItsDefinition() {
        ProvidedApiRoleRenderer.Api api =
                ProvidedApiRoleRenderer.apis(Fixtures.owning("a", "Widget.v1")).get(0);

        List<KubeObject> roles = ProvidedApiRoleRenderer.of(api.stem(), Map.of(api, DEFINITION)).stream()
                .map(KubeObject::new)
                .toList();

        assertThat(roles)
                .extracting(Resource::name)
                .map(name -> name.replace("widgets.example.com-v1-", ""))
                .containsExactly("admin", "edit", "view", "crdview");
        assertThat(roles)
                .extracting(role -> ProvidedApiRoleRenderer.stem(role.name()))
                .containsOnly(api.stem());
        assertThat(roles.get(3).text("/rules/0/resourceNames/0")).isEqualTo("widgets.example.com");
    }

    @Test
    void aGroupsRolesGatherItsListedApisAndThoseOfItsCsvs() {
        OperatorGroup group =
                Fixtures.listing(named("global-operators"), "PackageManifest.v1.packages.operators.coreos.com");

        var admin =
                new KubeObject(OperatorGroupRoleRenderer.of(group, List.of(Fixtures.owning("operators", "Widget.v1")))
                        .get(0));

        assertThat(admin.name()).isEqualTo("olm.og.global-operators.admin-5UD4U2IfBGbw51Qy2Jaefk1uawvkj2OJILlc3w");
        assertThat(admin.json().at("/aggregationRule/clusterRoleSelectors"))
                .hasSize(2)
                .contains(Yaml.object(
                        "matchLabels: {olm.opgroup.permissions/aggregate-to-4bca9f23e412d79d-admin: 'true'}"));
    }

    @Test
    void aLongGroupNameIsCut() {
        assertThat(OperatorGroupRoleRenderer.of(named("g".repeat(253)), List.of()))
                .allSatisfy(role -> {
                    assertThat(new KubeObject(role).name()).hasSize(253);
                    assertThat(role.has("aggregationRule")).isFalse();
                });
    }

    private static OperatorGroup named(String name) {
        return OperatorGroup.of(OperatorGroup.TYPE.newObject("operators", name));
    }
}
