package dev.jolm.manager.tenant;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.model.Key;
import dev.jolm.planner.group.TrustPolicy;
import java.util.List;

/** Keeps the ClusterRole that the policies' denials name, however the manager was deployed. */
public record TrustRoleReconciler(RbacCaches rbac, Writer writer) implements Reconciler {
    private static final Key KEY = Key.cluster(TrustPolicy.ROLE);

    @Override
    public String name() {
        return "trust-role";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.wake(KEY, "the start");
        triggers.on(rbac.clusterRoles, role -> role.key().equals(KEY) ? List.of(KEY) : List.of());
    }

    @Override
    public Next reconcile(Key key) {
        writer.apply(TrustPolicy.role());
        return Next.ON_CHANGE;
    }
}
