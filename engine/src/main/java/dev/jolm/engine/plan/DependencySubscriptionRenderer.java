package dev.jolm.engine.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.ObjectNames;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;

/** The Subscription that keeps a dependency up to date after an InstallPlan has installed it. */
public final class DependencySubscriptionRenderer {

    private DependencySubscriptionRenderer() {}

    /** The name that upstream OLM uses if it is valid, and otherwise a sanitised name with a hash. */
    public static String name(ResolvedRelease release) {
        ObjectKey catalog = release.bundle().catalogKey();
        return ObjectNames.valid(String.join(
                "-", release.bundle().packageName(), release.channel(), catalog.name(), catalog.namespace()));
    }

    public static ObjectNode render(ResolvedRelease release, ObjectKey plan) {
        ObjectKey catalog = release.bundle().catalogKey();
        ObjectNode subscription = Labels.managed(Subscription.TYPE.newObject(plan.namespace(), name(release)));
        subscription.withObject("/metadata/annotations").put(Labels.GENERATED_BY, plan.name());
        if (release.bundle().convert()) {
            subscription.withObject("/metadata/annotations").put(RemovedApi.CONVERT, "true");
        }
        return subscription.set(
                "spec",
                Json.tree(new Subscription.Spec(
                        release.bundle().packageName(),
                        catalog.name(),
                        catalog.namespace(),
                        release.channel(),
                        release.name(),
                        InstallPlan.AUTOMATIC,
                        null)));
    }
}
