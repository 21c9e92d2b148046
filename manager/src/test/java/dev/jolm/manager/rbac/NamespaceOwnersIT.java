package dev.jolm.manager.rbac;

import static dev.jolm.manager.testing.Subscriptions.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Jolm.class)
class NamespaceOwnersIT {
    @Test
    void aManagerRemovesTheOwnersThatATeardownAddedButNotAnAdministrators(Tenant tenant) {
        String role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-%s}}";
        TestBundle app =
                tenant.bundle("app", "1.0.0").ships(role.formatted("a")).ships(role.formatted("b"));
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        Jolm.stop();
        OwnerReference namespace = OwnerReference.plain(tenant.get(Types.NAMESPACE, "$NS"));
        ObjectNode asTeardownDoes = namespace.addTo(Json.object());
        Jolm.kube().patch(Types.CLUSTER_ROLE, Key.cluster(tenant.namespace() + "-a"), asTeardownDoes);
        tenant.apply(namespace.addTo(Types.CLUSTER_ROLE.newObject("", tenant.namespace() + "-b")));

        Jolm.restart();

        tenant.eventually(
                Types.CLUSTER_ROLE, "$NS-a", live -> assertThat(live.owners()).isEmpty());
        Jolm.settle();
        assertThat(tenant.get(Types.CLUSTER_ROLE, "$NS-b").owners()).containsExactly(namespace);
    }
}
