package dev.jolm.manager.rbac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.model.Hashes;
import dev.jolm.model.Json;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.Targets;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Jolm.class)
class UserRolesIT {
    @Test
    void anApisRolesGatherIntoItsGroupsComeBackAndOutliveTheCsv(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget");
        String view = bundle.crdName("Widget") + "-v1-view";
        home.ownNamespaceGroup().applyByHand(bundle);
        String gathering = groupRole(home);

        home.eventually(
                Types.CLUSTER_ROLE,
                gathering,
                role -> assertThat(Json.items(role.json().path("rules"))
                                .map(rule -> rule.at("/resources/0").asText()))
                        .containsExactlyInAnyOrder("widgets", "customresourcedefinitions"));

        home.delete(Types.CLUSTER_ROLE, view);
        home.patch(Types.CLUSTER_ROLE, gathering, "aggregationRule: null");
        assertThat(home.get(Types.CLUSTER_ROLE, view).owners())
                .containsExactly(OwnerReference.plain(home.get(Types.CRD, bundle.crdName("Widget"))));
        home.eventually(
                Types.CLUSTER_ROLE,
                gathering,
                role -> assertThat(role.json().has("aggregationRule")).isTrue());

        home.delete(ClusterServiceVersion.TYPE, bundle.name());
        home.eventually(
                Types.CLUSTER_ROLE,
                gathering,
                role -> assertThat(role.json().path("rules")).isEmpty());
        assertThat(home.find(Types.CLUSTER_ROLE, view)).isPresent();
    }

    @Test
    void aGroupDeletedWhileTheManagerIsDownLeavesNothingBehind(Tenant home, Tenant target) {
        String role = groupRole(home.group(target.namespace()));
        Predicate<String> groupLabel = label -> label.startsWith(Targets.LABEL_PREFIX);
        target.eventually(
                Types.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels().keySet()).anyMatch(groupLabel));

        Jolm.stop();
        home.delete(OperatorGroup.TYPE, "group");
        Jolm.restart();

        home.awaitGone(Types.CLUSTER_ROLE, role);
        target.eventually(
                Types.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels().keySet()).noneMatch(groupLabel));
    }

    private static String groupRole(Tenant home) {
        return home.get(
                        Types.CLUSTER_ROLE,
                        "olm.og.group.view-" + Hashes.sha224Base62(home.namespace() + "/group/view"))
                .name();
    }
}
