package dev.jolm.manager.bundle;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Json;
import dev.jolm.model.Resource;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.OwnershipPolicy;
import dev.jolm.planner.plan.ShippedData;
import dev.jolm.planner.render.BundleObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object of a bundle, what the cluster has in its place, and what may be done about it.
 *
 * @param live with its content, if that is to be merged
 * @param users the other installs that use the live object
 */
public record InstallDecision(
        BundleObject bundleObject,
        Install install,
        @Nullable Resource live,
        List<Install> users,
        OwnershipPolicy.Verdict verdict) {
    private static final String PULL_SECRETS = "imagePullSecrets";

    public boolean writes() {
        return verdict == OwnershipPolicy.Action.WRITE;
    }

    public Optional<Finding> conflict() {
        return verdict instanceof OwnershipPolicy.Conflict conflict
                ? Optional.of(conflict.finding())
                : Optional.empty();
    }

    /** The object to apply. What others put into the live one stays. */
    public ObjectNode desired() {
        ObjectNode object = Ownership.claim(bundleObject, install, live);
        if (ShippedData.isOfKind(bundleObject.bundleKind())) {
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
    static boolean mergesContent(BundleObject bundleObject) {
        return ShippedData.isOfKind(bundleObject.bundleKind())
                || bundleObject.json().has(PULL_SECRETS);
    }

    InstallDecision over(Resource newer) {
        return new InstallDecision(bundleObject, install, newer, users, verdict);
    }
}
