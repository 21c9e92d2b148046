package dev.jolm.console.hub;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.WatchTopic;
import dev.jolm.client.catalog.CatalogSourceClient;
import dev.jolm.client.catalog.CatalogSourceRequest;
import dev.jolm.client.catalog.CatalogSourceSummary;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.NamespaceChoice;
import dev.jolm.console.page.NamespaceFilter;
import dev.jolm.console.page.PageRefreshEventStreams;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.http.HttpStatusException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists, adds and removes catalogs. */
public final class CatalogPages {
    private static final String USUAL_NAMESPACE = "olm";
    private static final String ONLY_SCOPED =
            "You do not have permission to trust installs.jolm.dev, so by default a catalog that you add"
                    + " needs a name that ends in .scoped, and a namespace other than the manager's. It installs only through the"
                    + " ServiceAccount that the OperatorGroup names.";

    private final KubeClient kube;
    private final NamespaceChoice namespaces;
    private final TemplateRenderer templateRenderer;
    private final PageRefreshEventStreams live;

    /** @param notes the permissions that the user is missing */
    public record Listing(
            NamespaceFilter scope,
            List<CatalogSourceSummary> catalogs,
            List<String> notes,
            boolean mayAdd,
            boolean trusted,
            Set<String> mayRemoveIn) {}

    /**
     * @param namespace the default namespace for a new catalog
     * @param notes restrictions on what the user can add
     */
    public record AddView(String namespace, List<String> namespaces, List<String> notes) {}

    public record RemoveView(
            CatalogSourceSummary catalog, CatalogSourceClient.Subscribers users, Optional<String> lack) {}

    public CatalogPages(
            KubeClient kube,
            NamespaceChoice namespaces,
            TemplateRenderer templateRenderer,
            PageRefreshEventStreams live) {
        this.kube = kube;
        this.namespaces = namespaces;
        this.templateRenderer = templateRenderer;
        this.live = live;
    }

    public static ConsoleLink removal(ObjectKey catalog) {
        return ConsoleLink.to("catalogs", catalog.namespace(), catalog.name(), "remove");
    }

    public void route(Router router) {
        String removal = "/catalogs/{namespace}/{name}/remove";
        router.get("/catalogs", this::list)
                .get(
                        "/catalogs/events",
                        request -> live.of(List.of(WatchTopic.of(CatalogSource.TYPE, namespace(request)))))
                .get("/catalogs/new", this::addView)
                .post("/catalogs/new", this::add)
                .get(removal, this::removeView)
                .post(removal, this::remove);
    }

    private ConsoleResponse list(ConsoleRequest request) {
        var accessReviewer = new AccessReviewer(kube);
        NamespaceFilter namespaceFilter = namespaces.filter(request);
        String namespace = namespace(request);
        Optional<String> unseen = accessReviewer.missingPermission("list", CatalogSource.TYPE, namespace);
        Optional<String> noAdding = accessReviewer.missingPermission("create", CatalogSource.TYPE, home(request));
        List<String> notes = new ArrayList<>(
                Stream.concat(unseen.stream(), noAdding.stream()).toList());
        boolean trusted = accessReviewer.isTrustedInstaller();
        if (noAdding.isEmpty() && !trusted) {
            notes.add(ONLY_SCOPED);
        }
        if (!namespace.equals(namespaceFilter.namespace())) {
            notes.add(
                    0,
                    "You do not have permission to list catalogs in all namespaces; showing only namespace " + namespace
                            + ".");
        }
        List<CatalogSourceSummary> catalogs =
                unseen.isPresent() ? List.of() : new CatalogSourceClient(kube).list(namespace);
        Set<String> removable = catalogs.stream()
                .map(catalog -> catalog.key().namespace())
                .distinct()
                .filter(home -> accessReviewer.isAllowed("delete", CatalogSource.TYPE, home))
                .collect(toSet());
        return templateRenderer.render(
                "catalogs/list", new Listing(namespaceFilter, catalogs, notes, noAdding.isEmpty(), trusted, removable));
    }

    private String namespace(ConsoleRequest request) {
        String asked = namespaces.of(request);
        return asked.isEmpty() ? new AccessReviewer(kube).widestScope(CatalogSource.TYPE) : asked;
    }

    private String home(ConsoleRequest request) {
        String listed = namespace(request);
        return listed.isEmpty() ? USUAL_NAMESPACE : listed;
    }

    private ConsoleResponse addView(ConsoleRequest request) {
        var accessReviewer = new AccessReviewer(kube);
        List<String> notes = accessReviewer.isTrustedInstaller() ? List.of() : List.of(ONLY_SCOPED);
        return templateRenderer.render("catalogs/add", new AddView(home(request), accessReviewer.namespaces(), notes));
    }

    private ConsoleResponse add(ConsoleRequest request) {
        FormFields form = request.form();
        new CatalogSourceClient(kube)
                .add(new CatalogSourceRequest(
                        new ObjectKey(form.get("namespace"), form.get("name")),
                        form.get("title"),
                        form.get("kind").equals("address"),
                        form.get("location"),
                        form.get("interval"),
                        form.get("secret")));
        return ConsoleResponse.goTo(ConsoleLink.CATALOGS.href());
    }

    private ConsoleResponse removeView(ConsoleRequest request) {
        ObjectKey key = request.key();
        var sources = new CatalogSourceClient(kube);
        CatalogSourceSummary catalog =
                sources.find(key).orElseThrow(() -> HttpStatusException.notFound("There is no catalog " + key + "."));
        return templateRenderer.render(
                "catalogs/remove",
                new RemoveView(
                        catalog,
                        sources.subscribers(key),
                        new AccessReviewer(kube).missingPermission("delete", CatalogSource.TYPE, key.namespace())));
    }

    private ConsoleResponse remove(ConsoleRequest request) {
        new CatalogSourceClient(kube).remove(request.key(), request.form().get("uid"));
        return ConsoleResponse.goTo(ConsoleLink.CATALOGS.href());
    }
}
