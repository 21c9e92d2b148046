package dev.jolm.admin.sources;

import dev.jolm.admin.rights.Rights;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.Optional;

/** Lists, adds and removes catalogs, with the caller's own permissions. */
public final class CatalogSources {
    private final Kube kube;

    /**
     * The Subscriptions that get their upgrades from a catalog.
     *
     * @param complete false if the caller may not see those of every namespace
     */
    public record Users(List<Key> subscriptions, boolean complete) {}

    public CatalogSources(Kube kube) {
        this.kube = kube;
    }

    /** An empty namespace stands for all. */
    public List<CatalogState> list(String namespace) {
        return kube.list(CatalogSource.TYPE, Selection.in(namespace)).stream()
                .map(CatalogSources::state)
                .toList();
    }

    public Optional<CatalogState> find(Key key) {
        return kube.get(CatalogSource.TYPE, key).map(CatalogSources::state);
    }

    /** Never overwrites one that exists. */
    public void add(NewCatalog catalog) {
        kube.create(CatalogSource.TYPE, catalog.toSource());
    }

    public Users users(Key catalog) {
        var rights = new Rights(kube);
        boolean complete = rights.may("list", Subscription.TYPE, "");
        String namespace = complete ? "" : catalog.namespace();
        List<KubeObject> seen = complete || rights.may("list", Subscription.TYPE, namespace)
                ? kube.list(Subscription.TYPE, Selection.in(namespace))
                : List.of();
        return new Users(
                seen.stream()
                        .filter(found -> catalog.equals(
                                new Key(found.text("/spec/sourceNamespace"), found.text("/spec/source"))))
                        .map(Resource::key)
                        .toList(),
                complete);
    }

    /** Removes the catalog with this UID, and not a later one of its name. Its operators run on. */
    public void remove(Key key, String uid) {
        kube.get(CatalogSource.TYPE, key).ifPresent(found -> {
            if (!found.uid().equals(uid)) {
                throw ApiException.conflict("CatalogSource " + key + " was made anew meanwhile; look at it again");
            }
            kube.delete(CatalogSource.TYPE, found);
        });
    }

    private static CatalogState state(KubeObject found) {
        return CatalogState.of(CatalogSource.of(found.json()));
    }
}
