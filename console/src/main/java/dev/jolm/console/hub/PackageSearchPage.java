package dev.jolm.console.hub;

import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageApiException;
import dev.jolm.client.catalog.PackageSearchIndex;
import dev.jolm.client.catalog.PackageSearchIndex.Query;
import dev.jolm.client.catalog.PackageSearchIndex.SearchResult;
import dev.jolm.client.catalog.PackageSummary;
import dev.jolm.client.catalog.SearchFacet;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.NamespaceChoice;
import dev.jolm.console.page.NamespaceFilter;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.engine.health.OperatorHealthStatus;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tiles of packages, with search and filters. */
public final class PackageSearchPage {
    private static final int PAGE_SIZE = 48;
    private static final Duration KEPT = Duration.ofMinutes(2);

    private final KubeClient kube;
    private final NamespaceChoice namespaces;
    private final TemplateRenderer templateRenderer;
    private volatile @Nullable Snapshot last;

    /** The packages available when the page was opened, so that typing makes no cluster requests. */
    private record Snapshot(
            String namespace, Instant taken, PackageSearchIndex offers, Map<String, OperatorHealthStatus> installed) {}

    /**
     * @param from how many hits the page already shows
     * @param installed by {@link #identity}
     */
    public record View(
            NamespaceFilter scope,
            Query query,
            SearchResult result,
            int from,
            boolean offersNothing,
            Map<String, OperatorHealthStatus> installed,
            List<String> notes) {
        public List<PackageSummary> tiles() {
            return result.hits().stream().skip(from).limit(PAGE_SIZE).toList();
        }

        /** The word for a package that has a Subscription. */
        public Optional<String> badge(PackageSummary found) {
            return Optional.ofNullable(installed.get(identity(found.catalog().toString(), found.name())))
                    .map(health -> health == OperatorHealthStatus.Healthy ? "Installed" : health.name());
        }

        public List<SearchFacet.Count> counts(SearchFacet facet) {
            return result.facets().getOrDefault(facet, List.of());
        }

        public boolean isNarrowed() {
            return !query.words().isEmpty()
                    || Stream.of(SearchFacet.values())
                            .anyMatch(facet -> !query.selected(facet).isEmpty());
        }

        /** The link to the next page; empty after the last tile. */
        public Optional<ConsoleLink> more() {
            ConsoleLink link = scope.narrow(ConsoleLink.HUB).with("q", query.words());
            for (SearchFacet facet : SearchFacet.values()) {
                link = link.with(field(facet), String.join("", query.selected(facet)));
            }
            int next = from + PAGE_SIZE;
            return next < result.hits().size()
                    ? Optional.of(link.with("from", Integer.toString(next)))
                    : Optional.empty();
        }
    }

    public PackageSearchPage(KubeClient kube, NamespaceChoice namespaces, TemplateRenderer templateRenderer) {
        this.kube = kube;
        this.namespaces = namespaces;
        this.templateRenderer = templateRenderer;
    }

    public static String field(SearchFacet facet) {
        return facet.name().toLowerCase(Locale.ROOT);
    }

    public void route(Router router) {
        router.get("/", this::show);
    }

    private ConsoleResponse show(ConsoleRequest request) {
        NamespaceFilter namespaceFilter = namespaces.filter(request);
        FormFields fields = request.query();
        Query query = Query.of(fields.get("q"));
        for (SearchFacet facet : SearchFacet.values()) {
            query = query.with(facet, List.of(fields.get(field(facet))));
        }
        Snapshot snapshot = snapshot(namespaceFilter.namespace(), request.wantsFragment());
        PackageSearchIndex offers = snapshot.offers;
        int from = fields.get("from").matches("[0-9]{1,6}") ? Integer.parseInt(fields.get("from")) : 0;
        return templateRenderer.render(
                "hub/hub",
                new View(
                        namespaceFilter,
                        query,
                        offers.search(query),
                        from,
                        offers.all().isEmpty(),
                        snapshot.installed,
                        offers.notes()));
    }

    private Snapshot snapshot(String namespace, boolean mayReuse) {
        Snapshot known = last;
        if (mayReuse
                && known != null
                && known.namespace.equals(namespace)
                && known.taken.plus(KEPT).isAfter(Instant.now())) {
            return known;
        }
        var fresh = new Snapshot(namespace, Instant.now(), offers(namespace), installed(namespace));
        last = fresh;
        return fresh;
    }

    /** A user who cannot list packages here still gets the page, so they can choose another namespace. */
    private PackageSearchIndex offers(String namespace) {
        try {
            return new PackageApiClient(kube).searchIndex(namespace);
        } catch (PackageApiException e) {
            if (e.isForbidden()) {
                return new PackageSearchIndex(List.of(), List.of(e.getMessage()));
            }
            throw e;
        }
    }

    private Map<String, OperatorHealthStatus> installed(String namespace) {
        return new InstalledOperatorLister(kube)
                .list(namespace).operators().stream()
                        .collect(Collectors.toMap(
                                operator -> identity(operator.catalog(), operator.packageName()),
                                InstalledOperatorStatus::health,
                                (one, other) ->
                                        other.isFailing() || one == OperatorHealthStatus.Healthy ? other : one));
    }

    private static String identity(String catalog, String packageName) {
        return catalog + "/" + packageName;
    }
}
