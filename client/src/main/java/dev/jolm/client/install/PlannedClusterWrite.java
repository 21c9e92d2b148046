package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.kube.KubeClient;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One write to the cluster.
 *
 * @param created the object that it creates, if any
 * @param changesSettings whether it edits a Subscription's spec or user-managed annotations
 */
public record PlannedClusterWrite(
        String description, Optional<ObjectNode> created, boolean changesSettings, Consumer<KubeClient> write) {
    public PlannedClusterWrite(String description, Optional<ObjectNode> created, Consumer<KubeClient> write) {
        this(description, created, false, write);
    }

    /** Fails with a conflict if someone else has created the object in the meantime. */
    static PlannedClusterWrite create(ApiType type, ObjectNode object, String remark) {
        return new PlannedClusterWrite(
                describe(object, remark), Optional.of(object), kube -> kube.create(type, object));
    }

    static PlannedClusterWrite delete(ApiType type, Resource object, String remark) {
        return new PlannedClusterWrite(
                "delete " + object.describe() + " (" + remark + ")",
                Optional.empty(),
                kube -> kube.delete(type, object));
    }

    static String describe(ObjectNode created, String remark) {
        return "create " + new KubeObject(created).describe() + (remark.isEmpty() ? "" : " (" + remark + ")");
    }
}
