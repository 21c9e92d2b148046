package dev.jolm.manager.v0.plan;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class AllocationConflictIT {
    private static final String SERVICE =
            "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30019}]}}";

    @Test
    void aNodePortThatIsTakenHoldsTheUpgradeAndSkipsNoRelease(Tenant tenant, Tenant other) {
        other.apply(SERVICE.formatted("first"));
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).ships(SERVICE.formatted("second"));
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2);
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2, v3).subscribe(tenant, v1, "startingCSV: " + v1.name());

        awaitCondition(tenant, v1, "Ready", "already allocated");
        ManagerExtension.settle();

        assertThat(tenant.find(ClusterServiceVersion.TYPE, v3.name())).isEmpty();
        other.delete(BuiltInTypes.SERVICE, "first");
        awaitReady(tenant, v3);
    }
}
