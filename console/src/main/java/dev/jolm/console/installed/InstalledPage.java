package dev.jolm.console.installed;

import static java.util.Comparator.comparing;

import dev.jolm.admin.find.OperatorList;
import dev.jolm.admin.find.OperatorState;
import dev.jolm.admin.find.Operators;
import dev.jolm.admin.live.Topic;
import dev.jolm.admin.why.Explanation;
import dev.jolm.admin.why.Why;
import dev.jolm.console.http.Request;
import dev.jolm.console.http.Response;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.Live;
import dev.jolm.console.page.Pages;
import dev.jolm.console.page.Scope;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import java.util.List;
import java.util.Optional;

/** Every operator, with the causes of trouble above the list. */
public final class InstalledPage {
    /** Each explanation takes several requests. */
    private static final int MOST_EXPLAINED = 4;

    private final Kube kube;
    private final Pages pages;
    private final Live live;

    public record View(Scope scope, OperatorList list, List<Explanation> troubles) {}

    public InstalledPage(Kube kube, Pages pages, Live live) {
        this.kube = kube;
        this.pages = pages;
        this.live = live;
    }

    public void route(Router router) {
        router.get("/installed", this::show)
                .get(
                        "/installed/events",
                        request -> live.of(Topic.operators(request.query().get("namespace"))));
    }

    /** None if it has gone since it was listed. */
    static Optional<Explanation> explain(Kube kube, OperatorState operator) {
        try {
            String name = operator.subscription().isEmpty() ? operator.csv() : operator.subscription();
            return new Why(kube)
                    .explain(operator.namespace(), name).stream()
                            .min(comparing(found -> !found.name().equals(name)));
        } catch (InputException gone) {
            return Optional.empty();
        }
    }

    private Response show(Request request) {
        Scope scope = Scope.of(request, kube);
        OperatorList list = new Operators(kube).list(scope.namespace());
        List<Explanation> troubles = list.operators().stream()
                .filter(operator -> operator.health().isFailing())
                .limit(MOST_EXPLAINED)
                .flatMap(operator -> explain(kube, operator).stream())
                .toList();
        return pages.render("installed/list", new View(scope, list, troubles));
    }
}
