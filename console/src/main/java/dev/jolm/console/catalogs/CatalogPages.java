package dev.jolm.console.catalogs;

import static java.util.stream.Collectors.toSet;

import dev.jolm.admin.live.Topic;
import dev.jolm.admin.rights.Rights;
import dev.jolm.admin.sources.CatalogSources;
import dev.jolm.admin.sources.CatalogState;
import dev.jolm.admin.sources.NewCatalog;
import dev.jolm.console.http.Fields;
import dev.jolm.console.http.Request;
import dev.jolm.console.http.Response;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.Link;
import dev.jolm.console.page.Live;
import dev.jolm.console.page.Pages;
import dev.jolm.console.page.Scope;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogSource;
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
            "You may not trust installs.jolm.dev, so by default a catalog that you add"
                    + " needs a name that ends in .scoped, and a namespace other than the manager's. It installs only through the"
                    + " ServiceAccount that the OperatorGroup names.";

    private final Kube kube;
    private final Pages pages;
    private final Live live;

    /** @param notes what the user may not see or do */
    public record Listing(
            Scope scope,
            List<CatalogState> catalogs,
            List<String> notes,
            boolean mayAdd,
            boolean trusted,
            Set<String> mayRemoveIn) {}

    /**
     * @param namespace the likeliest for a new one
     * @param notes what the user may not add
     */
    public record Addition(String namespace, List<String> namespaces, List<String> notes) {}

    public record Farewell(CatalogState catalog, CatalogSources.Users users, Optional<String> lack) {}

    public CatalogPages(Kube kube, Pages pages, Live live) {
        this.kube = kube;
        this.pages = pages;
        this.live = live;
    }

    public static Link removal(Key catalog) {
        return Link.to("catalogs", catalog.namespace(), catalog.name(), "remove");
    }

    public void route(Router router) {
        String removal = "/catalogs/{namespace}/{name}/remove";
        router.get("/catalogs", this::list)
                .get("/catalogs/events", request -> live.of(List.of(Topic.of(CatalogSource.TYPE, namespace(request)))))
                .get("/catalogs/new", this::addition)
                .post("/catalogs/new", this::add)
                .get(removal, this::farewell)
                .post(removal, this::remove);
    }

    private Response list(Request request) {
        var rights = new Rights(kube);
        Scope scope = Scope.of(request, kube);
        String namespace = namespace(request);
        Optional<String> unseen = rights.lack("list", CatalogSource.TYPE, namespace);
        Optional<String> noAdding = rights.lack("create", CatalogSource.TYPE, home(request));
        List<String> notes = new ArrayList<>(
                Stream.concat(unseen.stream(), noAdding.stream()).toList());
        boolean trusted = rights.isTrustedInstaller();
        if (noAdding.isEmpty() && !trusted) {
            notes.add(ONLY_SCOPED);
        }
        if (!namespace.equals(scope.namespace())) {
            notes.add(0, "You may not list catalogs in all namespaces, so this is namespace " + namespace + " alone.");
        }
        List<CatalogState> catalogs = unseen.isPresent() ? List.of() : new CatalogSources(kube).list(namespace);
        Set<String> removable = catalogs.stream()
                .map(catalog -> catalog.key().namespace())
                .distinct()
                .filter(home -> rights.may("delete", CatalogSource.TYPE, home))
                .collect(toSet());
        return pages.render(
                "catalogs/list", new Listing(scope, catalogs, notes, noAdding.isEmpty(), trusted, removable));
    }

    private String namespace(Request request) {
        String asked = request.query().get("namespace");
        return asked.isEmpty() ? new Rights(kube).widestScope(CatalogSource.TYPE) : asked;
    }

    private String home(Request request) {
        String listed = namespace(request);
        return listed.isEmpty() ? USUAL_NAMESPACE : listed;
    }

    private Response addition(Request request) {
        var rights = new Rights(kube);
        List<String> notes = rights.isTrustedInstaller() ? List.of() : List.of(ONLY_SCOPED);
        return pages.render("catalogs/add", new Addition(home(request), rights.namespaces(), notes));
    }

    private Response add(Request request) {
        Fields form = request.form();
        new CatalogSources(kube)
                .add(new NewCatalog(
                        new Key(form.get("namespace"), form.get("name")),
                        form.get("title"),
                        form.get("kind").equals("address"),
                        form.get("location"),
                        form.get("interval"),
                        form.get("secret")));
        return Response.goTo(Link.CATALOGS.href());
    }

    private Response farewell(Request request) {
        Key key = request.key();
        var sources = new CatalogSources(kube);
        CatalogState catalog =
                sources.find(key).orElseThrow(() -> HttpStatusException.notFound("There is no catalog " + key + "."));
        return pages.render(
                "catalogs/remove",
                new Farewell(
                        catalog,
                        sources.users(key),
                        new Rights(kube).lack("delete", CatalogSource.TYPE, key.namespace())));
    }

    private Response remove(Request request) {
        new CatalogSources(kube).remove(request.key(), request.form().get("uid"));
        return Response.goTo(Link.CATALOGS.href());
    }
}
