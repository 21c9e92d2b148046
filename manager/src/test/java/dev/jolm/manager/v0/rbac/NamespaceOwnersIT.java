package dev.jolm.manager.v0.rbac;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class NamespaceOwnersIT {
    @Test
    void aManagerRemovesTheOwnersThatATeardownAddedButNotAnAdministrators(Tenant tenant) {
        String role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-%s}}";
        TestBundle app =
                tenant.bundle("app", "1.0.0").ships(role.formatted("a")).ships(role.formatted("b"));
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        ManagerExtension.stop();
        OwnerReference namespace = OwnerReference.plain(tenant.get(BuiltInTypes.NAMESPACE, "$NS"));
        ObjectNode asTeardownDoes = namespace.addTo(Json.object());
        ManagerExtension.kube()
                .patch(BuiltInTypes.CLUSTER_ROLE, ObjectKey.cluster(tenant.namespace() + "-a"), asTeardownDoes);
        tenant.apply(namespace.addTo(BuiltInTypes.CLUSTER_ROLE.newObject("", tenant.namespace() + "-b")));

        ManagerExtension.restart();

        tenant.eventually(
                BuiltInTypes.CLUSTER_ROLE,
                "$NS-a",
                live -> assertThat(live.owners()).isEmpty());
        ManagerExtension.settle();
        assertThat(tenant.get(BuiltInTypes.CLUSTER_ROLE, "$NS-b").owners()).containsExactly(namespace);
    }
}
