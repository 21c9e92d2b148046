package dev.jolm.console.page;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.packages.IconImage;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Icon;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageSummary;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.Router;
import dev.jolm.kube.KubeClient;
import java.util.Optional;

/** Serves untrusted icons so that browsers treat them only as images. */
public final class IconRequestHandler {
    private final KubeClient kube;

    public IconRequestHandler(KubeClient kube) {
        this.kube = kube;
    }

    /** Empty if it has none. */
    public static String of(PackageSummary found) {
        return found.hasIcon()
                ? ConsoleLink.to("icons", "packages", found.namespace(), found.name())
                        .with("catalog", found.catalog().toString())
                        .href()
                : "";
    }

    /** Empty while it has no CSV. */
    public static String of(InstalledOperatorStatus operator) {
        return operator.csv().isEmpty()
                ? ""
                : ConsoleLink.to("icons", "releases", operator.namespace(), operator.csv())
                        .href();
    }

    public void route(Router router) {
        router.get("/icons/packages/{namespace}/{name}", request -> serve(ofPackage(request)))
                .get("/icons/releases/{namespace}/{name}", request -> serve(ofRelease(request)));
    }

    private Optional<IconImage> ofPackage(ConsoleRequest request) {
        ObjectKey name = request.key();
        return new PackageApiClient(kube)
                .icon(
                        name.namespace(),
                        name.name(),
                        ObjectKey.parse(request.query().get("catalog")));
    }

    private Optional<IconImage> ofRelease(ConsoleRequest request) {
        return kube.get(ClusterServiceVersion.TYPE, request.key())
                .flatMap(csv -> IconImage.of(new Icon(csv.text("/spec/icon/0/base64data"), "")));
    }

    /**
     * An SVG in an {@code img} cannot run scripts. Opened directly, it is downloaded, and sandboxed if it is displayed
     * anyway.
     */
    private static ConsoleResponse serve(Optional<IconImage> icon) {
        return icon.map(iconImage -> ConsoleResponse.of(iconImage.mediaType(), iconImage.content())
                        .with("Content-Security-Policy", IconImage.CONTENT_SECURITY_POLICY)
                        .with("Content-Disposition", "attachment; filename=icon"))
                .orElseGet(() -> ConsoleResponse.empty(204))
                .with("Cache-Control", "private, max-age=600");
    }
}
