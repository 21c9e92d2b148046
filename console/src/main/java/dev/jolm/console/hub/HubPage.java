package dev.jolm.console.hub;

import static java.util.stream.Collectors.toSet;

import dev.jolm.admin.find.Facet;
import dev.jolm.admin.find.Operators;
import dev.jolm.admin.find.PackageIndex;
import dev.jolm.admin.find.PackageIndex.Query;
import dev.jolm.admin.find.PackageIndex.SearchResult;
import dev.jolm.admin.find.PackageSummary;
import dev.jolm.admin.find.Packages;
import dev.jolm.admin.find.PackagesUnavailable;
import dev.jolm.console.http.Fields;
import dev.jolm.console.http.Request;
import dev.jolm.console.http.Response;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.Link;
import dev.jolm.console.page.Pages;
import dev.jolm.console.page.Scope;
import dev.jolm.kube.Kube;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tiles of packages, with search and filters. */
public final class HubPage {
    private static final int PAGE_SIZE = 48;
    private static final Duration KEPT = Duration.ofMinutes(2);

    private final Kube kube;
    private final Pages pages;
    private volatile @Nullable Snapshot last;

    /** What was on offer when the page was opened, so that typing asks the cluster nothing. */
    private record Snapshot(String namespace, Instant taken, PackageIndex offers, Set<String> installed) {}

    /**
     * @param from how many hits the page shows already
     * @param installed as {@link #identity} spells them
     */
    public record View(
            Scope scope,
            Query query,
            SearchResult result,
            int from,
            boolean offersNothing,
            Set<String> installed,
            List<String> notes) {
        public List<PackageSummary> tiles() {
            return result.hits().stream().skip(from).limit(PAGE_SIZE).toList();
        }

        public boolean isInstalled(PackageSummary found) {
            return installed.contains(identity(found.catalog().toString(), found.name()));
        }

        public List<Facet.Count> counts(Facet facet) {
            return result.facets().getOrDefault(facet, List.of());
        }

        public boolean isNarrowed() {
            return !query.words().isEmpty()
                    || Stream.of(Facet.values())
                            .anyMatch(facet -> !query.selected(facet).isEmpty());
        }

        /** None after the last tile. */
        public Optional<Link> more() {
            Link link = scope.narrow(Link.HUB).with("q", query.words());
            for (Facet facet : Facet.values()) {
                link = link.with(field(facet), String.join("", query.selected(facet)));
            }
            int next = from + PAGE_SIZE;
            return next < result.hits().size()
                    ? Optional.of(link.with("from", Integer.toString(next)))
                    : Optional.empty();
        }
    }

    public HubPage(Kube kube, Pages pages) {
        this.kube = kube;
        this.pages = pages;
    }

    public static String field(Facet facet) {
        return facet.name().toLowerCase(Locale.ROOT);
    }

    public void route(Router router) {
        router.get("/", this::show);
    }

    private Response show(Request request) {
        Scope scope = Scope.of(request, kube);
        Fields fields = request.query();
        Query query = Query.of(fields.get("q"));
        for (Facet facet : Facet.values()) {
            query = query.with(facet, List.of(fields.get(field(facet))));
        }
        Snapshot snapshot = snapshot(scope.namespace(), request.wantsFragment());
        PackageIndex offers = snapshot.offers;
        int from = fields.get("from").matches("[0-9]{1,6}") ? Integer.parseInt(fields.get("from")) : 0;
        return pages.render(
                "hub/hub",
                new View(
                        scope,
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

    /** A user who may see no packages here still gets the page, on which to name another namespace. */
    private PackageIndex offers(String namespace) {
        try {
            return new Packages(kube).offers(namespace);
        } catch (PackagesUnavailable e) {
            if (e.isForbidden()) {
                return new PackageIndex(List.of(), List.of(e.getMessage()));
            }
            throw e;
        }
    }

    private Set<String> installed(String namespace) {
        return new Operators(kube)
                .list(namespace).operators().stream()
                        .map(operator -> identity(operator.catalog(), operator.packageName()))
                        .collect(toSet());
    }

    private static String identity(String catalog, String packageName) {
        return catalog + "/" + packageName;
    }
}
