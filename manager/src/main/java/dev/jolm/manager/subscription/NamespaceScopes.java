package dev.jolm.manager.subscription;

import dev.jolm.kube.cache.Caches;
import dev.jolm.manager.catalog.Catalogs;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.subscription.NamespaceScope;
import dev.jolm.resolver.VisibleCatalog;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a namespace sees of the rest of the cluster: catalogs, and operators that serve it from elsewhere. */
final class NamespaceScopes implements NamespaceScope.CsvIndex {
    private final OlmCaches olm;
    private final Caches caches;
    private final Clock clock;
    private final Catalogs catalogs;
    private final String globalNamespace;
    private final Function<String, List<ClusterServiceVersion>> byTarget;

    NamespaceScopes(OlmCaches olm, Caches caches, Clock clock, Catalogs catalogs, String globalNamespace) {
        this.olm = olm;
        this.caches = caches;
        this.clock = clock;
        this.catalogs = catalogs;
        this.globalNamespace = globalNamespace;
        this.byTarget = olm.csvs.index(NamespaceScope::targets);
    }

    /** Sorted by namespace and name. */
    List<CatalogSource> sources(String namespace) {
        return NamespaceScope.catalogNamespaces(namespace, olm.groups.in(namespace), globalNamespace).stream()
                .flatMap(visible -> olm.catalogSources.in(visible).stream())
                .toList();
    }

    NamespaceScope scopeOf(OperatorGroup group, List<CatalogSource> sources) {
        return NamespaceScope.of(
                group,
                sources.stream().map(this::content).toList(),
                this,
                caches.apis().version(),
                clock.instant());
    }

    private VisibleCatalog content(CatalogSource source) {
        Catalogs.State state = catalogs.of(source.key());
        return new VisibleCatalog(
                source.key(),
                source.spec().priority(),
                state.content(),
                state.isBeingRead() ? "it is being read" : state.problem());
    }

    boolean isBeingRead(Key catalog) {
        return catalogs.of(catalog).isBeingRead();
    }

    @Override
    public List<ClusterServiceVersion> in(String namespace) {
        return namespace.equals(NamespaceScope.EVERY_NAMESPACE) ? olm.csvs.all() : olm.csvs.in(namespace);
    }

    @Override
    public List<ClusterServiceVersion> targeting(String namespace) {
        return byTarget.apply(namespace);
    }

    /** The namespaces with Subscriptions that see a catalog. */
    List<Key> seeing(Key catalog) {
        return catalog.namespace().equals(globalNamespace) ? subscribed() : List.of(Key.cluster(catalog.namespace()));
    }

    /** A CSV's own namespace, and those that it serves. */
    List<Key> concernedBy(ClusterServiceVersion csv) {
        List<String> targets = NamespaceScope.targets(csv);
        return targets.contains(NamespaceScope.EVERY_NAMESPACE)
                ? subscribed()
                : Stream.concat(Stream.of(csv.namespace()), targets.stream())
                        .map(Key::cluster)
                        .toList();
    }

    private List<Key> subscribed() {
        return olm.subscriptions.keys().stream()
                .map(key -> Key.cluster(key.namespace()))
                .distinct()
                .toList();
    }
}
