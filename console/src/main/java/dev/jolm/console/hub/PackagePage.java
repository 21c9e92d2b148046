package dev.jolm.console.hub;

import dev.jolm.admin.find.OperatorState;
import dev.jolm.admin.find.Operators;
import dev.jolm.admin.find.PackageChoice;
import dev.jolm.admin.find.PackageDetail;
import dev.jolm.admin.find.Packages;
import dev.jolm.console.http.Fields;
import dev.jolm.console.http.Request;
import dev.jolm.console.http.Response;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.Link;
import dev.jolm.console.page.Pages;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;

/** One package, seen at one release. */
public final class PackagePage {
    private final Kube kube;
    private final Pages pages;

    /** @param tab {@code overview}, {@code versions} or {@code permissions} */
    public record View(String tab, PackageDetail detail, List<OperatorState> installed) {
        public Link link(String step) {
            return at(step, detail.channel(), isHead() ? "" : detail.release().version());
        }

        public Link at(String step, String channel, String version) {
            Link base = Link.toPackage(detail.summary());
            return (step.equals("overview") ? base : base.then(step))
                    .with("channel", channel)
                    .with("version", version);
        }

        public boolean isHead() {
            return detail.release().name().equals(detail.chosenChannel().head());
        }

        public GraphDrawing drawing() {
            PackageDetail.ChannelDetail channel = detail.chosenChannel();
            return GraphDrawing.of(
                    channel.releases(), channel.graph(), detail.release().name());
        }

        public Link linkTo(String packageName) {
            return Link.toPackage(new Key(detail.summary().namespace(), packageName), "");
        }
    }

    public PackagePage(Kube kube, Pages pages) {
        this.kube = kube;
        this.pages = pages;
    }

    public void route(Router router) {
        router.get("/packages/{namespace}/{name}", request -> show(request, "overview"))
                .get("/packages/{namespace}/{name}/versions", request -> show(request, "versions"))
                .get("/packages/{namespace}/{name}/permissions", request -> show(request, "permissions"));
    }

    static PackageDetail find(Kube kube, Request request) {
        Fields query = request.query();
        var choice = new PackageChoice(
                request.key().namespace(),
                request.key().name(),
                query.get("catalog"),
                query.get("channel"),
                query.get("version"));
        try {
            return new Packages(kube).show(choice);
        } catch (InputException unknown) {
            throw HttpStatusException.notFound(unknown.problem());
        }
    }

    private Response show(Request request, String tab) {
        PackageDetail detail = find(kube, request);
        List<OperatorState> installed = new Operators(kube)
                .list("").operators().stream()
                        .filter(operator ->
                                operator.packageName().equals(detail.summary().name()))
                        .toList();
        return pages.render("hub/package", new View(tab, detail, installed));
    }
}
