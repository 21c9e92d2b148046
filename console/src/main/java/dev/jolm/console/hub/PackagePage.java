package dev.jolm.console.hub;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.catalog.PackageReleaseQuery;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;

/** The details of a package at one release. */
public final class PackagePage {
    private final KubeClient kube;
    private final TemplateRenderer templateRenderer;

    /**
     * @param tab {@code overview}, {@code versions} or {@code permissions}
     * @param missing the packages that it requires and that no catalog here has
     */
    public record View(
            String tab, PackageDetail detail, List<InstalledOperatorStatus> installed, List<String> missing) {
        public ConsoleLink link(String step) {
            return at(step, detail.channel(), isHead() ? "" : detail.release().version());
        }

        public ConsoleLink at(String step, String channel, String version) {
            ConsoleLink base = ConsoleLink.toPackage(detail.summary());
            return (step.equals("overview") ? base : base.then(step))
                    .with("channel", channel)
                    .with("version", version);
        }

        public boolean isHead() {
            return detail.release().name().equals(detail.chosenChannel().head());
        }

        public UpgradeGraphLayout drawing() {
            PackageDetail.ChannelDetail channel = detail.chosenChannel();
            return UpgradeGraphLayout.of(
                    channel.releases(), channel.graph(), detail.release().name());
        }

        public ConsoleLink linkTo(String packageName) {
            return ConsoleLink.toPackage(new ObjectKey(detail.summary().namespace(), packageName), "");
        }
    }

    public PackagePage(KubeClient kube, TemplateRenderer templateRenderer) {
        this.kube = kube;
        this.templateRenderer = templateRenderer;
    }

    public void route(Router router) {
        router.get("/packages/{namespace}/{name}", request -> show(request, "overview"))
                .get("/packages/{namespace}/{name}/versions", request -> show(request, "versions"))
                .get("/packages/{namespace}/{name}/permissions", request -> show(request, "permissions"));
    }

    static PackageDetail find(KubeClient kube, ConsoleRequest request) {
        FormFields query = request.query();
        var choice = new PackageReleaseQuery(
                request.key().namespace(),
                request.key().name(),
                query.get("catalog"),
                query.get("channel"),
                query.get("version"));
        try {
            return new PackageApiClient(kube).show(choice);
        } catch (InputException unknown) {
            throw HttpStatusException.notFound(unknown.problem().toString());
        }
    }

    private ConsoleResponse show(ConsoleRequest request, String tab) {
        PackageDetail detail = find(kube, request);
        List<InstalledOperatorStatus> installed = new InstalledOperatorLister(kube)
                .list("").operators().stream()
                        .filter(operator ->
                                operator.packageName().equals(detail.summary().name()))
                        .toList();
        List<String> missing = detail.release().dependencies().stream()
                .map(PackageReleasesResponse.Dependency::packageName)
                .filter(name -> tab.equals("overview") && !name.isEmpty())
                .filter(name -> !new PackageApiClient(kube).has(detail.summary().namespace(), name))
                .toList();
        return templateRenderer.render("hub/package", new View(tab, detail, installed, missing));
    }
}
