package dev.jolm.manager.v0.subscription;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.CatalogStore;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Computes what is visible to a namespace: catalogs, and operators in other namespaces that target it. */
final class NamespaceResolutionScopeBuilder implements NamespaceResolutionScope.CsvIndex {
    private final OlmCaches olm;
    private final CacheRegistry cacheRegistry;
    private final Clock clock;
    private final CatalogStore catalogStore;
    private final String globalNamespace;
    private final Function<String, List<ClusterServiceVersion>> byTarget;

    NamespaceResolutionScopeBuilder(
            OlmCaches olm,
            CacheRegistry cacheRegistry,
            Clock clock,
            CatalogStore catalogStore,
            String globalNamespace) {
        this.olm = olm;
        this.cacheRegistry = cacheRegistry;
        this.clock = clock;
        this.catalogStore = catalogStore;
        this.globalNamespace = globalNamespace;
        this.byTarget = olm.csvs.index(NamespaceResolutionScope::targets);
    }

    /** The CatalogSources visible to a namespace, sorted by namespace and name. */
    List<CatalogSource> sources(String namespace) {
        return NamespaceResolutionScope.catalogNamespaces(namespace, olm.groups.in(namespace), globalNamespace).stream()
                .flatMap(visible -> olm.catalogSources.in(visible).stream())
                .toList();
    }

    NamespaceResolutionScope scopeOf(OperatorGroup group, List<CatalogSource> sources) {
        return NamespaceResolutionScope.of(
                group,
                sources.stream().map(this::content).toList(),
                this,
                cacheRegistry.apis().version(),
                clock.instant());
    }

    private VisibleCatalog content(CatalogSource source) {
        CatalogStore.State state = catalogStore.of(source.key());
        return new VisibleCatalog(
                source.key(),
                source.spec().priority(),
                state.content(),
                state.isBeingRead() ? "it is being read" : state.problem());
    }

    boolean isBeingRead(ObjectKey catalog) {
        return catalogStore.of(catalog).isBeingRead();
    }

    @Override
    public List<ClusterServiceVersion> in(String namespace) {
        return namespace.equals(NamespaceResolutionScope.EVERY_NAMESPACE) ? olm.csvs.all() : olm.csvs.in(namespace);
    }

    @Override
    public List<ClusterServiceVersion> targeting(String namespace) {
        return byTarget.apply(namespace);
    }

    /** The namespaces with Subscriptions that a catalog is visible to. */
    List<ObjectKey> namespacesSeeing(ObjectKey catalog) {
        return catalog.namespace().equals(globalNamespace)
                ? subscribed()
                : List.of(ObjectKey.cluster(catalog.namespace()));
    }

    /** A CSV's own namespace and its target namespaces. */
    List<ObjectKey> namespacesAffectedBy(ClusterServiceVersion csv) {
        List<String> targets = NamespaceResolutionScope.targets(csv);
        return targets.contains(NamespaceResolutionScope.EVERY_NAMESPACE)
                ? subscribed()
                : Stream.concat(Stream.of(csv.namespace()), targets.stream())
                        .map(ObjectKey::cluster)
                        .toList();
    }

    private List<ObjectKey> subscribed() {
        return olm.subscriptions.keys().stream()
                .map(key -> ObjectKey.cluster(key.namespace()))
                .distinct()
                .toList();
    }
}
