package dev.jolm.manager.v0.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.preview.PreviewRequest;
import dev.jolm.manager.packages.PostSubresourceHandler;
import dev.jolm.manager.packages.auth.ResourceAttributes;

/** Serves previews through the package API. */
public record PreviewSubresourceHandler(PreviewService previews) implements PostSubresourceHandler {
    @Override
    public String name() {
        return PreviewRequest.SUBRESOURCE;
    }

    /**
     * Requires extra permissions: a proposed OperatorGroup's selector reveals which namespaces exist, and an
     * InstallPlan's preview reveals its content.
     */
    @Override
    public void authorize(Call call) {
        PostSubresourceHandler.super.authorize(call);
        PreviewRequest request = request(call);
        String namespace = call.key().namespace();
        if (request.operatorGroup() != null) {
            call.require(ResourceAttributes.on("create", OperatorGroup.TYPE, new ObjectKey(namespace, "")));
        }
        if (!request.installPlan().isEmpty()) {
            call.require(
                    ResourceAttributes.on("get", InstallPlan.TYPE, new ObjectKey(namespace, request.installPlan())));
        }
    }

    @Override
    public JsonNode post(Call call) {
        return Json.tree(previews.of(
                call.key().namespace(),
                request(call),
                (type, key) -> call.permissions().test(ResourceAttributes.on("get", type, key))));
    }

    private static PreviewRequest request(Call call) {
        return Json.bind(call.body(), PreviewRequest.class, "the request");
    }
}
