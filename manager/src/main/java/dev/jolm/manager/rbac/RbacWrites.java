package dev.jolm.manager.rbac;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.KubeObject;

/** Writes roles and bindings. */
public final class RbacWrites {
    private RbacWrites() {}

    /** Applies an object. A binding's role cannot be changed, so one that names another role is replaced. */
    public static void apply(Cluster cluster, ObjectNode desired) {
        apply(cluster, cluster.writer(), desired);
    }

    static void apply(Cluster cluster, Writer writer, ObjectNode desired) {
        var wanted = new KubeObject(desired);
        cluster.cached(wanted.gvk(), wanted.key())
                .filter(live -> !live.json().path("roleRef").equals(desired.path("roleRef")))
                .ifPresent(writer::delete);
        writer.apply(desired);
    }
}
