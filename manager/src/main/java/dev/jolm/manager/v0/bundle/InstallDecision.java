package dev.jolm.manager.v0.bundle;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.engine.plan.ConfigDataMerger;
import dev.jolm.engine.plan.ObjectOwnership;
import dev.jolm.engine.plan.OperatorInstall;
import dev.jolm.engine.plan.OwnershipPolicy;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.engine.render.BundleObject;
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
        OperatorInstall install,
        @Nullable Resource live,
        List<OperatorInstall> users,
        OwnershipPolicy.Verdict verdict) {
    private static final String PULL_SECRETS = "imagePullSecrets";

    public boolean writes() {
        return verdict == OwnershipPolicy.Action.WRITE;
    }

    public Optional<PlanFinding> conflict() {
        return verdict instanceof OwnershipPolicy.Conflict conflict
                ? Optional.of(conflict.finding())
                : Optional.empty();
    }

    /** The object to apply. What others put into the live one stays. */
    public ObjectNode desired() {
        ObjectNode object = ObjectOwnership.claim(bundleObject, install, live);
        if (ConfigDataMerger.isOfKind(bundleObject.bundleKind())) {
            ConfigDataMerger.merge(
                    object,
                    live == null ? null : new ConfigDataMerger(live),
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
        return ConfigDataMerger.isOfKind(bundleObject.bundleKind())
                || bundleObject.json().has(PULL_SECRETS);
    }

    InstallDecision over(Resource newer) {
        return new InstallDecision(bundleObject, install, newer, users, verdict);
    }
}
