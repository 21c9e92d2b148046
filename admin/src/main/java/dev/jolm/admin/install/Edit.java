package dev.jolm.admin.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.model.ApiType;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One write.
 *
 * @param created the object, if it makes one
 * @param changesSettings whether it edits the spec or annotations that the user keeps on a Subscription
 */
public record Edit(String description, Optional<ObjectNode> created, boolean changesSettings, Consumer<Kube> write) {
    public Edit(String description, Optional<ObjectNode> created, Consumer<Kube> write) {
        this(description, created, false, write);
    }

    /** Someone else's object of that name, made meanwhile, is a conflict and is left as it is. */
    static Edit create(ApiType type, ObjectNode object, String remark) {
        return new Edit(describe(object, remark), Optional.of(object), kube -> kube.create(type, object));
    }

    static Edit delete(ApiType type, Resource object, String remark) {
        return new Edit(
                "delete " + object.describe() + " (" + remark + ")",
                Optional.empty(),
                kube -> kube.delete(type, object));
    }

    static String describe(ObjectNode created, String remark) {
        return "create " + new KubeObject(created).describe() + (remark.isEmpty() ? "" : " (" + remark + ")");
    }
}
