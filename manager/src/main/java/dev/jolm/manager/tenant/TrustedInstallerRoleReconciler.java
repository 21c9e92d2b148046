package dev.jolm.manager.tenant;

import dev.jolm.api.ObjectKey;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.RbacCaches;
import java.util.List;

/** Reconciles the ClusterRole that the policies' denial messages refer to, however the manager was deployed. */
public record TrustedInstallerRoleReconciler(RbacCaches rbac, ObjectWriter writer) implements Reconciler {
    private static final ObjectKey KEY = ObjectKey.cluster(TrustedInstallerAdmissionPolicies.ROLE);

    @Override
    public String name() {
        return "trust-role";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.wake(KEY, "startup");
        triggers.on(rbac.clusterRoles, role -> role.key().equals(KEY) ? List.of(KEY) : List.of());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        writer.apply(TrustedInstallerAdmissionPolicies.role());
        return Requeue.ON_CHANGE;
    }
}
