package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Makes a Subscription with {@code jolm.dev/on-delete: uninstall} the owner of its CSVs, so that the garbage collector
 * deletes them with it. A finalizer would block the deletion while no manager is running. Keys are namespaces.
 */
public final class UninstallOnDeleteReconciler implements Reconciler {
    private final OlmCaches olm;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;

    /** The last invalid value that each Subscription was warned about. */
    private final Map<ObjectKey, String> warned = new ConcurrentHashMap<>();

    public UninstallOnDeleteReconciler(OlmCaches olm, ObjectWriter writer, EventRecorder eventRecorder) {
        this.olm = olm;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
    }

    @Override
    public String name() {
        return "on-delete";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        Function<Resource, Collection<ObjectKey>> itsNamespace =
                object -> List.of(ObjectKey.cluster(object.namespace()));
        triggers.on(olm.subscriptions, itsNamespace);
        triggers.on(olm.csvs, (before, after) -> !before.owners().equals(after.owners()), itsNamespace);
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        String namespace = key.name();
        List<Subscription> subscriptions = olm.subscriptions.in(namespace);
        warned.keySet()
                .removeIf(one -> one.namespace().equals(namespace)
                        && olm.subscriptions.get(one).isEmpty());
        IndependentWriteRunner.forEach(
                subscriptions.stream().filter(one -> !one.isDeleting()).toList(), this::syncOwnerReferences);
        return Requeue.ON_CHANGE;
    }

    private void syncOwnerReferences(Subscription subscription) {
        String value = subscription.annotation(Labels.ON_DELETE).orElse("");
        if (!uninstallsOnDelete(subscription)
                && !value.isEmpty()
                && !value.equals(warned.put(subscription.key(), value))) {
            eventRecorder.warning(
                    subscription,
                    "InvalidAnnotation",
                    Labels.ON_DELETE + " is \"" + value + "\", which has no effect; set it to " + Labels.UNINSTALL
                            + " or remove it");
        }
        // All Subscriptions for the package must agree. Otherwise deleting one would uninstall the other's operator.
        boolean wanted = uninstallsOnDelete(subscription)
                && DuplicateSubscriptionPolicy.inEffect(subscription, olm.subscriptions.in(subscription.namespace()))
                        .stream()
                        .allMatch(UninstallOnDeleteReconciler::uninstallsOnDelete);
        olm.originals(subscription.namespace()).stream()
                .filter(csv -> !csv.isDeleting())
                .forEach(csv -> updateOwnerReference(subscription, csv, wanted));
    }

    private void updateOwnerReference(Subscription subscription, ClusterServiceVersion csv, boolean wanted) {
        List<OwnerReference> owners = new ArrayList<>(csv.owners());
        boolean owned = owners.removeIf(owner -> owner.uid().equals(subscription.uid()));
        boolean subscribed = List.of(
                        subscription.status().currentCSV(),
                        subscription.status().installedCSV())
                .contains(csv.name());
        if (wanted && subscribed && !owned) {
            owners.add(OwnerReference.plain(subscription));
            writer.replaceMetadataList(csv, "ownerReferences", owners);
        } else if (!wanted && owned) {
            writer.replaceMetadataList(csv, "ownerReferences", owners);
        }
    }

    private static boolean uninstallsOnDelete(Subscription subscription) {
        return subscription.annotation(Labels.ON_DELETE).orElse("").equals(Labels.UNINSTALL);
    }
}
