package dev.jolm.manager.v0.bundle;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.engine.plan.ConfigMapSecretMerger;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.OwnershipPolicy;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.BundleObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to do with one object of a bundle, given the live object of the same name.
 *
 * @param live the live object, with its content if that has to be merged
 * @param users the other installs that use the live object
 */
public record BundleObjectApplyDecision(
        BundleObject bundleObject,
        OwningRelease install,
        @Nullable Resource live,
        List<OwningRelease> users,
        OwnershipPolicy.Verdict verdict) {
    private static final String PULL_SECRETS = "imagePullSecrets";

    public boolean writes() {
        return verdict == OwnershipPolicy.Action.WRITE;
    }

    public Optional<InstallPlanProblem> conflict() {
        return verdict instanceof OwnershipPolicy.Conflict conflict
                ? Optional.of(conflict.finding())
                : Optional.empty();
    }

    /** The object to apply. It keeps what others added to the live object. */
    public ObjectNode desired() {
        ObjectNode object = SharedOwnershipMetadata.claim(bundleObject, install, live);
        if (ConfigMapSecretMerger.isOfKind(bundleObject.bundleKind())) {
            ConfigMapSecretMerger.merge(
                    object,
                    live == null ? null : new ConfigMapSecretMerger(live),
                    users.stream().anyMatch(user -> !install.samePackage(user) && !install.supersedes(user)));
        } else if (live != null && object.get(PULL_SECRETS) instanceof ArrayNode shipped) {
            // Server-side apply replaces this list atomically, and admins and OpenShift add entries to it.
            Json.items(live.json().path(PULL_SECRETS))
                    .filter(secret -> shipped.valueStream().noneMatch(secret::equals))
                    .forEach(shipped::add);
        }
        return object;
    }

    /** Whether the desired object depends on the content of the live object. */
    static boolean mergesContent(BundleObject bundleObject) {
        return ConfigMapSecretMerger.isOfKind(bundleObject.bundleKind())
                || bundleObject.json().has(PULL_SECRETS);
    }

    BundleObjectApplyDecision over(Resource newer) {
        return new BundleObjectApplyDecision(bundleObject, install, newer, users, verdict);
    }
}
