package dev.jolm.console.hub;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.PreviewUnavailableException;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.catalog.PackageSummary;
import dev.jolm.client.install.InstallPreparer;
import dev.jolm.client.install.InstallRequest;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.ErrorPages;
import dev.jolm.console.page.NamespaceChoice;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.console.task.ChangeReviewPage;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The install form, with a preview of the install beside it. */
public final class InstallPage {
    private final KubeClient kube;
    private final NamespaceChoice namespaces;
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

    /** An install that could not be previewed, as YAML for someone else to apply. */
    public record Unchecked(ErrorPages.View failure, String manifests) {}

    public InstallPage(
            KubeClient kube,
            NamespaceChoice namespaces,
            TemplateRenderer templateRenderer,
            ChangeReviewPage reviewPage) {
        this.kube = kube;
        this.namespaces = namespaces;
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

    /** A user who cannot create namespaces stays in the one that they are looking at. */
    private String defaultNamespace(PackageDetail detail) {
        PackageSummary found = detail.summary();
        if (!new AccessReviewer(kube).isAllowed("create", BuiltInTypes.NAMESPACE, "")) {
            return namespaces.last().isEmpty() ? found.namespace() : namespaces.last();
        }
        return new InstallPreparer(kube)
                .defaultNamespace(found.name(), detail.suggestedNamespace(), found.catalog(), found.namespace());
    }

    /** The manager validates the install mode, so the package need not be read again. */
    private ConsoleResponse review(ConsoleRequest request) {
        FormFields form = request.query();
        InstallRequest install = InstallForm.of(form, InstallForm.MODES, "")
                .request(request.key().name(), form.get("catalog"), form.get("channel"));
        var preparer = new InstallPreparer(kube);
        Optional<Subscription> existing = preparer.existing(install);
        if (existing.isPresent()) {
            return templateRenderer.render("hub/subscribed", existing.get());
        }
        try {
            return review(preparer.prepare(install));
        } catch (PreviewUnavailableException e) {
            ErrorPages.View failure = ErrorPages.describe(e);
            return templateRenderer
                    .render(
                            "hub/unchecked",
                            new Unchecked(failure, YamlWriter.writeAll(preparer.uncheckedManifests(install))))
                    .withStatus(failure.status());
        }
    }

    private ConsoleResponse review(PreparedOperatorChange change) {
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
