package dev.jolm.manager.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.manager.packages.Subresource;
import dev.jolm.manager.packages.auth.ResourceAttributes;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.preview.PreviewRequest;

/** Serves previews through the package API. */
public record PreviewSubresource(PreviewService previews) implements Subresource {
    @Override
    public String name() {
        return PreviewRequest.SUBRESOURCE;
    }

    /** A would-be group's selector tells which namespaces exist, and a plan's preview tells what is in the plan. */
    @Override
    public void authorize(Call call) {
        Subresource.super.authorize(call);
        PreviewRequest request = request(call);
        String namespace = call.key().namespace();
        if (request.operatorGroup() != null) {
            call.require(ResourceAttributes.on("create", OperatorGroup.TYPE, new Key(namespace, "")));
        }
        if (!request.installPlan().isEmpty()) {
            call.require(ResourceAttributes.on("get", InstallPlan.TYPE, new Key(namespace, request.installPlan())));
        }
    }

    @Override
    public JsonNode post(Call call) {
        return Json.tree(previews.of(
                call.key().namespace(),
                request(call),
                (type, key) -> call.rights().test(ResourceAttributes.on("get", type, key))));
    }

    private static PreviewRequest request(Call call) {
        return Json.bind(call.body(), PreviewRequest.class, "the request");
    }
}
