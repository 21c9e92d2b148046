package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Replaces a dependency's generated Subscription with one that a user has created for the same package. */
record GeneratedSubscriptionReplacer(
        OlmCaches olm, ObjectWriter writer, EventRecorder events, List<Subscription> subscriptions) {
    /**
     * A successor inherits the history of the generated Subscription, so that it can roll back to the same releases.
     */
    ReleaseHistory historyOf(Subscription subscription) {
        ReleaseHistory own = ReleaseHistory.of(subscription);
        return own.current().isPresent()
                ? own
                : subscriptions.stream()
                        .filter(other -> DuplicateSubscriptionPolicy.successor(other, subscriptions)
                                .filter(successor -> successor.key().equals(subscription.key()))
                                .isPresent())
                        .map(ReleaseHistory::of)
                        .findFirst()
                        .orElse(own);
    }

    /**
     * Whether a generated Subscription can be deleted: its successor resolves and has the operator installed, and
     * nothing would be garbage-collected with it.
     */
    boolean isObsolete(SubscriptionStatusInputs syncResult, List<SubscriptionStatusInputs> all) {
        Subscription generated = syncResult.subscription();
        Optional<Subscription> successor = DuplicateSubscriptionPolicy.successor(generated, subscriptions);
        return successor.isPresent()
                && isUntouched(generated)
                && olm.originals(generated.namespace()).stream()
                        .flatMap(csv -> csv.owners().stream())
                        .noneMatch(owner -> owner.uid().equals(generated.uid()))
                && all.stream()
                        .anyMatch(other -> other.subscription()
                                        .key()
                                        .equals(successor.get().key())
                                && other.blocker().isEmpty()
                                && other.installed().isPresent());
    }

    void delete(Subscription generated) {
        writer.delete(generated);
        DuplicateSubscriptionPolicy.successor(generated, subscriptions)
                .ifPresent(successor -> events.normal(
                        successor,
                        "TookOver",
                        "took over from the generated Subscription " + generated.name() + ", which was deleted"));
    }

    /**
     * Other labels and annotations can come from a GitOps tool, which would recreate the Subscription after each
     * deletion.
     */
    private static boolean isUntouched(Subscription generated) {
        return Set.of(Labels.GENERATED_BY, RemovedApi.CONVERT, ReviewedPlanFingerprints.ANNOTATION)
                        .containsAll(generated.annotations().keySet())
                && generated.labels().keySet().stream()
                        .allMatch(key -> key.equals(Labels.MANAGED) || key.startsWith(Labels.COMPONENT_PREFIX));
    }
}
