package dev.jolm.manager.v0.operator;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import java.util.List;

/** Decides when the components with a label need an Operator object. */
record OperatorObjectRetentionPolicy(CacheRegistry caches, KubeClient kube, String label, List<Resource> components) {
    /** A name that was truncated to fit a label has 63 characters, minus any trailing punctuation. */
    private static final int SHORTEST_CUT_NAME = 60;

    /** Reads from the API server, because a stale cache would recreate the Operator after an uninstall. */
    boolean shouldCreate() {
        return components.stream()
                .filter(this::needsOperator)
                .anyMatch(component -> caches.apis()
                        .find(component.gvk())
                        .flatMap(type -> kube.get(type, component.key()))
                        .filter(live -> !live.isDeleting() && live.label(label).isPresent())
                        .isPresent());
    }

    /** The Operator is deleted last, so that users can wait for it and see in it what blocks an uninstall. */
    boolean shouldDelete() {
        return components.stream().noneMatch(component -> needsOperator(component) || isBeingDeleted(component));
    }

    /** Whether it is a Subscription's Operator, regardless of who created it. */
    boolean isOfSubscription() {
        return components.stream()
                .anyMatch(component -> component instanceof Subscription subscription
                        && label.equals(
                                OperatorComponentLabel.of(subscription.spec().name(), subscription.namespace())));
    }

    private boolean needsOperator(Resource component) {
        if (component.isDeleting() || BuiltInTypes.CRD.matches(component.gvk())) {
            return false;
        }
        // Some labelled objects outlive an install: shared, adopted and edited objects, and shared InstallPlans.
        return component instanceof Subscription
                || component instanceof ClusterServiceVersion
                || !(namesPackageAndNamespace() && wasInstalled(component));
    }

    private boolean namesPackageAndNamespace() {
        String name = label.substring(Labels.COMPONENT_PREFIX.length());
        return name.contains(".") || name.length() >= SHORTEST_CUT_NAME;
    }

    private static boolean wasInstalled(Resource component) {
        return component instanceof InstallPlan
                || component instanceof OperatorCondition
                || component.label(Labels.OWNER).isPresent()
                || component.owners().stream().anyMatch(OperatorObjectRetentionPolicy::isCsv)
                || component.annotations().keySet().stream().anyMatch(key -> key.startsWith(Labels.JOLM_PREFIX));
    }

    private boolean isBeingDeleted(Resource component) {
        boolean awaitsCollection = !component.namespace().isEmpty()
                && !component.owners().isEmpty()
                && component.owners().stream()
                        .allMatch(owner -> isCsv(owner)
                                && caches.find(
                                                ClusterServiceVersion.TYPE.gvk(),
                                                new ObjectKey(component.namespace(), owner.name()))
                                        .isEmpty());
        return !BuiltInTypes.CRD.matches(component.gvk()) && (component.isDeleting() || awaitsCollection);
    }

    private static boolean isCsv(OwnerReference owner) {
        return owner.kind().equals(ClusterServiceVersion.TYPE.kind());
    }
}
