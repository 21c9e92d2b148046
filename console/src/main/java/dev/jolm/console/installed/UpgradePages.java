package dev.jolm.console.installed;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageApiException;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.catalog.PackageReleaseQuery;
import dev.jolm.client.install.InstallPlanApprovalPreparer;
import dev.jolm.client.install.InstallPreparer;
import dev.jolm.client.install.InstallRequest;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.client.install.UpgradePreparer;
import dev.jolm.client.install.UpgradePreparer.UpgradeRequest;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.console.task.ChangeReviewPage;
import dev.jolm.console.task.SubscriptionSettings;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pages to approve, upgrade, pin, roll back and change settings. Each has an optional form above a review. */
public final class UpgradePages {
    private final KubeClient kube;
    private final TemplateRenderer templateRenderer;
    private final ChangeReviewPage reviewPage;

    /** The constant's name is the last segment of the URL. */
    public enum Move {
        approve("Approve"),
        upgrade("Upgrade"),
        pin("Pin"),
        rollback("Roll back"),
        settings("Configure");

        private final String verb;

        Move(String verb) {
            this.verb = verb;
        }

        public String verb() {
            return verb;
        }
    }

    /**
     * @param channels autocomplete suggestions
     * @param versions autocomplete suggestions, highest first
     */
    public record View(
            Move move,
            InstalledOperatorStatus state,
            List<String> channels,
            List<String> versions,
            SubscriptionSettings settings) {}

    public UpgradePages(KubeClient kube, TemplateRenderer templateRenderer, ChangeReviewPage reviewPage) {
        this.kube = kube;
        this.templateRenderer = templateRenderer;
        this.reviewPage = reviewPage;
    }

    public void route(Router router) {
        for (Move move : Move.values()) {
            String page = "/installed/{namespace}/{name}/" + move;
            router.get(page, request -> form(move, request)).get(page + "/review", request -> review(move, request));
        }
    }

    private ConsoleResponse form(Move move, ConsoleRequest request) {
        InstalledOperatorStatus state = OperatorPageHeader.find(kube, request.key());
        Optional<PackageDetail> offered =
                move == Move.approve || move == Move.settings ? Optional.empty() : offered(state);
        return templateRenderer.render(
                "installed/move",
                new View(
                        move,
                        state,
                        offered.map(detail -> detail.summary().channels()).orElse(List.of()),
                        offered.stream()
                                .flatMap(detail -> detail.chosenChannel().releases().stream())
                                .map(PackageReleasesResponse.Offer::version)
                                .toList(),
                        move == Move.settings
                                ? SubscriptionSettings.of(subscription(request.key()))
                                : SubscriptionSettings.DEFAULT));
    }

    private Subscription subscription(ObjectKey name) {
        return InstalledOperator.find(kube, name.namespace(), name.name()).requireSubscription();
    }

    private PreparedOperatorChange configure(Subscription subscription, FormFields form) {
        return new InstallPreparer(kube)
                .prepareSettings(
                        subscription,
                        SubscriptionSettings.of(form)
                                .applyTo(
                                        InstallRequest.of(subscription.spec().name())
                                                .in(subscription.namespace()),
                                        SubscriptionSettings.of(subscription)));
    }

    /** The package is optional: an operator can be rolled back after its catalog is deleted, for example. */
    private Optional<PackageDetail> offered(InstalledOperatorStatus state) {
        try {
            return new PackageApiClient(kube)
                    .find(new PackageReleaseQuery(
                            state.namespace(), state.packageName(), state.catalog(), state.channel(), ""));
        } catch (InputException | PackageApiException unseen) {
            return Optional.empty();
        }
    }

    private ConsoleResponse review(Move move, ConsoleRequest request) {
        ObjectKey name = request.key();
        FormFields form = request.query();
        String version = form.get("version");
        var upgradePreparer = new UpgradePreparer(kube);
        PreparedOperatorChange change = switch (move) {
            case approve ->
                new InstallPlanApprovalPreparer(kube)
                        .prepare(name.namespace(), name.name())
                        .orElseThrow(() -> HttpStatusException.notFound(
                                "No InstallPlan for " + name.name() + " is waiting for approval."));
            case upgrade ->
                upgradePreparer.upgrade(
                        name,
                        new UpgradeRequest(
                                version, form.get("channel"), false, form.has("retry"), form.has("edge"), Map.of()));
            case pin -> version.isEmpty() ? upgradePreparer.unpin(name) : upgradePreparer.pin(name, version);
            case settings -> configure(subscription(name), form);
            case rollback -> upgradePreparer.rollback(name, version, Map.of());
        };
        Optional<String> lack = new AccessReviewer(kube)
                .missingPermission(
                        "patch", move == Move.approve ? InstallPlan.TYPE : Subscription.TYPE, name.namespace());
        return reviewPage.show(
                move == Move.pin && version.isEmpty() ? "Unpin" : move.verb,
                change,
                lack.stream().toList());
    }
}
