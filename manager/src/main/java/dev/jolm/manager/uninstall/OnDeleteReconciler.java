package dev.jolm.manager.uninstall;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.DuplicateSubscriptions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Makes a Subscription with {@code jolm.dev/on-delete: uninstall} the owner of its CSVs, so that the garbage collector
 * removes them with it. A finalizer would keep the Subscription for as long as no manager runs. Keys are namespaces.
 */
public final class OnDeleteReconciler implements Reconciler {
    private final OlmCaches olm;
    private final Writer writer;
    private final Events events;

    /** The unknown value that each Subscription was last warned of. */
    private final Map<Key, String> warned = new ConcurrentHashMap<>();

    public OnDeleteReconciler(OlmCaches olm, Writer writer, Events events) {
        this.olm = olm;
        this.writer = writer;
        this.events = events;
    }

    @Override
    public String name() {
        return "on-delete";
    }

    @Override
    public void watch(Triggers triggers) {
        Function<Resource, Collection<Key>> itsNamespace = object -> List.of(Key.cluster(object.namespace()));
        triggers.on(olm.subscriptions, itsNamespace);
        triggers.on(olm.csvs, (before, after) -> !before.owners().equals(after.owners()), itsNamespace);
    }

    @Override
    public Next reconcile(Key key) {
        String namespace = key.name();
        List<Subscription> subscriptions = olm.subscriptions.in(namespace);
        warned.keySet()
                .removeIf(one -> one.namespace().equals(namespace)
                        && olm.subscriptions.get(one).isEmpty());
        subscriptions.stream().filter(one -> !one.isDeleting()).forEach(this::follow);
        return Next.ON_CHANGE;
    }

    private void follow(Subscription subscription) {
        String value = subscription.annotation(Labels.ON_DELETE).orElse("");
        if (!asks(subscription) && !value.isEmpty() && !value.equals(warned.put(subscription.key(), value))) {
            events.warning(
                    subscription,
                    "InvalidAnnotation",
                    Labels.ON_DELETE + " is \"" + value + "\", which has no effect; write " + Labels.UNINSTALL
                            + ", or remove it");
        }
        // Or deleting one of two Subscriptions for a package would take the operator from the other.
        boolean wanted = asks(subscription)
                && DuplicateSubscriptions.inForce(subscription, olm.subscriptions.in(subscription.namespace())).stream()
                        .allMatch(OnDeleteReconciler::asks);
        olm.originals(subscription.namespace()).stream()
                .filter(csv -> !csv.isDeleting())
                .forEach(csv -> own(subscription, csv, wanted));
    }

    private void own(Subscription subscription, ClusterServiceVersion csv, boolean wanted) {
        List<OwnerReference> owners = new ArrayList<>(csv.owners());
        boolean owned = owners.removeIf(owner -> owner.uid().equals(subscription.uid()));
        boolean its = List.of(
                        subscription.status().currentCSV(),
                        subscription.status().installedCSV())
                .contains(csv.name());
        if (wanted && its && !owned) {
            owners.add(OwnerReference.plain(subscription));
            writer.replaceMetadataList(csv, "ownerReferences", owners);
        } else if (!wanted && owned) {
            writer.replaceMetadataList(csv, "ownerReferences", owners);
        }
    }

    private static boolean asks(Subscription subscription) {
        return subscription.annotation(Labels.ON_DELETE).orElse("").equals(Labels.UNINSTALL);
    }
}
