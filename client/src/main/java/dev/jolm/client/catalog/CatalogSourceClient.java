package dev.jolm.client.catalog;

import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.AccessReviewer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;

/** Lists, adds and removes catalogs, with the caller's own permissions. */
public final class CatalogSourceClient {
    private final KubeClient kube;

    /**
     * The Subscriptions that use a catalog.
     *
     * @param complete false if the caller cannot list Subscriptions in all namespaces
     */
    public record Subscribers(List<ObjectKey> subscriptions, boolean complete) {}

    public CatalogSourceClient(KubeClient kube) {
        this.kube = kube;
    }

    /** An empty namespace means all namespaces. */
    public List<CatalogSourceSummary> list(String namespace) {
        return kube.list(CatalogSource.TYPE, ListOptions.in(namespace)).stream()
                .map(CatalogSourceClient::state)
                .toList();
    }

    public Optional<CatalogSourceSummary> find(ObjectKey key) {
        return kube.get(CatalogSource.TYPE, key).map(CatalogSourceClient::state);
    }

    /** Never overwrites an existing CatalogSource. */
    public void add(CatalogSourceRequest catalog) {
        kube.create(CatalogSource.TYPE, catalog.toSource());
    }

    public Subscribers subscribers(ObjectKey catalog) {
        var accessReviewer = new AccessReviewer(kube);
        boolean complete = accessReviewer.isAllowed("list", Subscription.TYPE, "");
        String namespace = complete ? "" : catalog.namespace();
        List<KubeObject> seen = complete || accessReviewer.isAllowed("list", Subscription.TYPE, namespace)
                ? kube.list(Subscription.TYPE, ListOptions.in(namespace))
                : List.of();
        return new Subscribers(
                seen.stream()
                        .filter(found -> catalog.equals(
                                new ObjectKey(found.text("/spec/sourceNamespace"), found.text("/spec/source"))))
                        .map(Resource::key)
                        .toList(),
                complete);
    }

    /** Deletes the CatalogSource only if it still has this UID. Its operators keep running. */
    public void remove(ObjectKey key, String uid) {
        kube.get(CatalogSource.TYPE, key).ifPresent(found -> {
            if (!found.uid().equals(uid)) {
                throw ApiException.conflict("CatalogSource " + key + " has been recreated; review it again");
            }
            kube.delete(CatalogSource.TYPE, found);
        });
    }

    private static CatalogSourceSummary state(KubeObject found) {
        return CatalogSourceSummary.of(CatalogSource.of(found.json()));
    }
}
