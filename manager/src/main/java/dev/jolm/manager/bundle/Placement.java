package dev.jolm.manager.bundle;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Json;
import dev.jolm.model.Resource;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.Sharing;
import dev.jolm.planner.plan.ShippedData;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object of a bundle, what the cluster has in its place, and what may be done about it.
 *
 * @param live with its content, if that is to be merged
 * @param users the other installs that use the live object
 */
public record Placement(
        Part part, Install install, @Nullable Resource live, List<Install> users, Sharing.Verdict verdict) {
    private static final String PULL_SECRETS = "imagePullSecrets";

    public boolean writes() {
        return verdict == Sharing.Action.WRITE;
    }

    public Optional<Finding> conflict() {
        return verdict instanceof Sharing.Conflict conflict ? Optional.of(conflict.finding()) : Optional.empty();
    }

    /** The object to apply. What others put into the live one stays. */
    public ObjectNode desired() {
        ObjectNode object = Ownership.claim(part, install, live);
        if (ShippedData.isOfKind(part.bundleKind())) {
            ShippedData.merge(
                    object,
                    live == null ? null : new ShippedData(live),
                    users.stream().anyMatch(user -> !install.samePackage(user) && !install.supersedes(user)));
        } else if (live != null && object.get(PULL_SECRETS) instanceof ArrayNode shipped) {
            // The server replaces this list whole, and admins and OpenShift add to it.
            Json.items(live.json().path(PULL_SECRETS))
                    .filter(secret -> shipped.valueStream().noneMatch(secret::equals))
                    .forEach(shipped::add);
        }
        return object;
    }

    /** Whether what is written depends on the live object's content. */
    static boolean mergesContent(Part part) {
        return ShippedData.isOfKind(part.bundleKind()) || part.json().has(PULL_SECRETS);
    }

    Placement over(Resource newer) {
        return new Placement(part, install, newer, users, verdict);
    }
}
