package dev.jolm.console.hub;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.install.InstallPreparer;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.console.task.ChangeReviewPage;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.stream.Stream;

/** The install form, with a preview of the install beside it. */
public final class InstallPage {
    private final KubeClient kube;
    private final TemplateRenderer templateRenderer;
    private final ChangeReviewPage reviewPage;

    /** @param namespaces autocomplete suggestions */
    public record View(PackageDetail detail, InstallForm choices, List<String> namespaces) {
        /** Has no query, because the form supplies all parameters. */
        public ConsoleLink form() {
            return ConsoleLink.to(
                    "packages", detail.summary().namespace(), detail.summary().name(), "install");
        }
    }

    public InstallPage(KubeClient kube, TemplateRenderer templateRenderer, ChangeReviewPage reviewPage) {
        this.kube = kube;
        this.templateRenderer = templateRenderer;
        this.reviewPage = reviewPage;
    }

    public void route(Router router) {
        router.get("/packages/{namespace}/{name}/install", this::form)
                .get("/packages/{namespace}/{name}/install/review", this::review);
    }

    private ConsoleResponse form(ConsoleRequest request) {
        PackageDetail detail = PackagePage.find(kube, request);
        var choices = InstallForm.of(request.query(), detail.installModes(), defaultNamespace(detail));
        return templateRenderer.render("hub/install", new View(detail, choices, new AccessReviewer(kube).namespaces()));
    }

    /** Defaults to the kubeconfig's namespace if the user cannot create namespaces. */
    private String defaultNamespace(PackageDetail detail) {
        if (!new AccessReviewer(kube).isAllowed("create", BuiltInTypes.NAMESPACE, "")) {
            return kube.defaultNamespace();
        }
        return detail.suggestedNamespace().isEmpty() ? detail.summary().name() : detail.suggestedNamespace();
    }

    /** The manager validates the install mode, so the package need not be read again. */
    private ConsoleResponse review(ConsoleRequest request) {
        FormFields form = request.query();
        var choices = InstallForm.of(form, form.has("mode") ? InstallForm.MODES : List.of(), "");
        PreparedOperatorChange change = new InstallPreparer(kube)
                .prepare(choices.request(request.key().name(), form.get("catalog"), form.get("channel")));
        var accessReviewer = new AccessReviewer(kube);
        List<String> lacks = change.manifests().stream()
                .map(KubeObject::new)
                .flatMap(object -> Stream.of(BuiltInTypes.NAMESPACE, OperatorGroup.TYPE, Subscription.TYPE)
                        .filter(type -> type.matches(object.gvk()))
                        .flatMap(type -> accessReviewer.missingPermission("create", type, object.namespace()).stream()))
                .distinct()
                .toList();
        return reviewPage.show("Install", change, lacks);
    }
}
