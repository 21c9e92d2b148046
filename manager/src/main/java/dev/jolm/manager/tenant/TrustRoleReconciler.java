package dev.jolm.manager.tenant;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Key;
import dev.jolm.planner.group.TrustPolicy;
import java.util.List;

/** Keeps the ClusterRole that the policies' denials name, however the manager was deployed. */
public record TrustRoleReconciler(Cluster cluster) implements Reconciler {
    private static final Key KEY = Key.cluster(TrustPolicy.ROLE);

    @Override
    public String name() {
        return "trust-role";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.wake(KEY, "the start");
        triggers.on(cluster.clusterRoles, role -> role.key().equals(KEY) ? List.of(KEY) : List.of());
    }

    @Override
    public Next reconcile(Key key) {
        cluster.writer().apply(TrustPolicy.role());
        return Next.ON_CHANGE;
    }
}
