package dev.jolm.manager.v0.rbac;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class UserRolesIT {
    @Test
    void anApisRolesGatherIntoItsGroupsComeBackAndOutliveTheCsv(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget");
        String view = bundle.crdName("Widget") + "-v1-view";
        home.ownNamespaceGroup().applyByHand(bundle);
        String gathering = groupRole(home);

        home.eventually(
                BuiltInTypes.CLUSTER_ROLE,
                gathering,
                role -> assertThat(Json.items(role.json().path("rules"))
                                .map(rule -> rule.at("/resources/0").asText()))
                        .containsExactlyInAnyOrder("widgets", "customresourcedefinitions"));

        home.delete(BuiltInTypes.CLUSTER_ROLE, view);
        home.patch(BuiltInTypes.CLUSTER_ROLE, gathering, "aggregationRule: null");
        assertThat(home.get(BuiltInTypes.CLUSTER_ROLE, view).owners())
                .containsExactly(OwnerReference.plain(home.get(BuiltInTypes.CRD, bundle.crdName("Widget"))));
        home.eventually(
                BuiltInTypes.CLUSTER_ROLE,
                gathering,
                role -> assertThat(role.json().has("aggregationRule")).isTrue());

        home.delete(ClusterServiceVersion.TYPE, bundle.name());
        home.eventually(
                BuiltInTypes.CLUSTER_ROLE,
                gathering,
                role -> assertThat(role.json().path("rules")).isEmpty());
        assertThat(home.find(BuiltInTypes.CLUSTER_ROLE, view)).isPresent();
    }

    @Test
    void aGroupDeletedWhileTheManagerIsDownLeavesNothingBehind(Tenant home, Tenant target) {
        String role = groupRole(home.group(target.namespace()));
        Predicate<String> groupLabel = label -> label.startsWith(TargetNamespaceCalculator.LABEL_PREFIX);
        target.eventually(
                BuiltInTypes.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels().keySet()).anyMatch(groupLabel));

        ManagerExtension.stop();
        home.delete(OperatorGroup.TYPE, "group");
        ManagerExtension.restart();

        home.awaitGone(BuiltInTypes.CLUSTER_ROLE, role);
        target.eventually(
                BuiltInTypes.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels().keySet()).noneMatch(groupLabel));
    }

    @Test
    void aGroupRoleThatTheAggregationControllerRecreatesIsDeletedButNotAUsersRole(Tenant home) {
        KubeClient kube = ManagerExtension.kube();
        String recreated = "olm.og." + home.namespace() + ".view-1";
        String users = "olm.og." + home.namespace() + ".view-2";

        kube.apply(BuiltInTypes.CLUSTER_ROLE, roleWithRule(users), "kubectl");
        kube.apply(BuiltInTypes.CLUSTER_ROLE, roleWithRule(recreated), "clusterrole-aggregation-controller");

        home.awaitGone(BuiltInTypes.CLUSTER_ROLE, recreated);
        assertThat(home.get(BuiltInTypes.CLUSTER_ROLE, users).isDeleting()).isFalse();
    }

    @Test
    void aBundlesAggregatedRoleThatIsRecreatedIsDeletedButNotAnotherOwnersRole(Tenant home) {
        KubeClient kube = ManagerExtension.kube();
        String bundles = home.namespace() + "-bundles";
        String others = home.namespace() + "-others";

        for (String name : List.of(others, bundles)) {
            ObjectNode role = BuiltInTypes.CLUSTER_ROLE.newObject("", name);
            role.withArray("/aggregationRule/clusterRoleSelectors")
                    .addObject()
                    .putObject("matchLabels")
                    .put(name, "true");
            if (name.equals(bundles)) {
                role.withObject("/metadata/annotations").put("jolm.dev/package", "a");
            }
            kube.delete(BuiltInTypes.CLUSTER_ROLE, kube.create(BuiltInTypes.CLUSTER_ROLE, role));
            kube.apply(BuiltInTypes.CLUSTER_ROLE, roleWithRule(name), "clusterrole-aggregation-controller");
        }

        home.awaitGone(BuiltInTypes.CLUSTER_ROLE, bundles);
        assertThat(home.get(BuiltInTypes.CLUSTER_ROLE, others).isDeleting()).isFalse();
    }

    private static ObjectNode roleWithRule(String name) {
        return RbacObjectHelpers.withRules(
                BuiltInTypes.CLUSTER_ROLE.newObject("", name),
                List.of(RbacObjectHelpers.rule(List.of("get"), "example.com", "widgets")));
    }

    private static String groupRole(Tenant home) {
        return home.get(
                        BuiltInTypes.CLUSTER_ROLE,
                        "olm.og.group.view-" + Hashes.sha224Base62(home.namespace() + "/group/view"))
                .name();
    }
}
