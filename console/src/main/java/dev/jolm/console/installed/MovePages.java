package dev.jolm.console.installed;

import dev.jolm.admin.find.OperatorState;
import dev.jolm.admin.find.PackageChoice;
import dev.jolm.admin.find.PackageDetail;
import dev.jolm.admin.find.Packages;
import dev.jolm.admin.find.PackagesUnavailable;
import dev.jolm.admin.install.PreparedChange;
import dev.jolm.admin.rights.Rights;
import dev.jolm.admin.upgrade.Approver;
import dev.jolm.admin.upgrade.Upgrades;
import dev.jolm.admin.upgrade.Upgrades.UpgradeRequest;
import dev.jolm.console.http.Fields;
import dev.jolm.console.http.Request;
import dev.jolm.console.http.Response;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.Pages;
import dev.jolm.console.task.Reviews;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.packages.PackageReleases;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;
import java.util.Optional;

/** Approving, upgrading, pinning and rolling back. Each is a short form, if any, above a review. */
public final class MovePages {
    private final Kube kube;
    private final Pages pages;
    private final Reviews reviews;

    /** Its name is the last part of its address. */
    public enum Move {
        approve("Approve"),
        upgrade("Upgrade"),
        pin("Pin"),
        rollback("Roll back");

        private final String verb;

        Move(String verb) {
            this.verb = verb;
        }

        public String verb() {
            return verb;
        }
    }

    /**
     * @param channels those to suggest
     * @param versions likewise, highest first
     */
    public record View(Move move, OperatorState state, List<String> channels, List<String> versions) {}

    public MovePages(Kube kube, Pages pages, Reviews reviews) {
        this.kube = kube;
        this.pages = pages;
        this.reviews = reviews;
    }

    public void route(Router router) {
        for (Move move : Move.values()) {
            String page = "/installed/{namespace}/{name}/" + move;
            router.get(page, request -> form(move, request)).get(page + "/review", request -> review(move, request));
        }
    }

    private Response form(Move move, Request request) {
        OperatorState state = Heading.find(kube, request.key());
        Optional<PackageDetail> offered = move == Move.approve ? Optional.empty() : offered(state);
        return pages.render(
                "installed/move",
                new View(
                        move,
                        state,
                        offered.map(detail -> detail.summary().channels()).orElse(List.of()),
                        offered.stream()
                                .flatMap(detail -> detail.chosenChannel().releases().stream())
                                .map(PackageReleases.Offer::version)
                                .toList()));
    }

    /** An operator can be moved without its package in sight: back, say, when its catalog is gone. */
    private Optional<PackageDetail> offered(OperatorState state) {
        try {
            return new Packages(kube)
                    .find(new PackageChoice(
                            state.namespace(), state.packageName(), state.catalog(), state.channel(), ""));
        } catch (InputException | PackagesUnavailable unseen) {
            return Optional.empty();
        }
    }

    private Response review(Move move, Request request) {
        Key name = request.key();
        Fields form = request.query();
        String version = form.get("version");
        var upgrades = new Upgrades(kube);
        PreparedChange change = switch (move) {
            case approve ->
                new Approver(kube)
                        .prepare(name.namespace(), name.name())
                        .orElseThrow(() ->
                                HttpStatusException.notFound("No plan of " + name.name() + " waits for approval."));
            case upgrade ->
                upgrades.upgrade(name, new UpgradeRequest(version, form.get("channel"), false, form.has("retry")));
            case pin -> version.isEmpty() ? upgrades.unpin(name) : upgrades.pin(name, version);
            case rollback -> upgrades.rollback(name, version);
        };
        Optional<String> lack = new Rights(kube)
                .lack("patch", move == Move.approve ? InstallPlan.TYPE : Subscription.TYPE, name.namespace());
        return reviews.show(
                move == Move.pin && version.isEmpty() ? "Unpin" : move.verb,
                change,
                lack.stream().toList());
    }
}
