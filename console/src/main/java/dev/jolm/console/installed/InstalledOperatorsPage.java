package dev.jolm.console.installed;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.WatchTopic;
import dev.jolm.client.installed.InstalledOperatorList;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.client.installed.ServingOperator;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.NamespaceChoice;
import dev.jolm.console.page.NamespaceFilter;
import dev.jolm.console.page.PageRefreshEventStreams;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lists the installed operators, with the root causes of failures above the list. */
public final class InstalledOperatorsPage {
    /** Each diagnosis takes several requests. */
    private static final int MAX_EXPLAINED = 4;

    private final KubeClient kube;
    private final NamespaceChoice namespaces;
    private final TemplateRenderer templateRenderer;
    private final PageRefreshEventStreams live;

    /** @param readable the namespaces of {@code elsewhere} whose operators' pages the user can open */
    public record View(
            NamespaceFilter scope,
            InstalledOperatorList list,
            List<TroubleshootingReport> troubles,
            List<ServingOperator> elsewhere,
            Set<String> readable) {}

    public InstalledOperatorsPage(
            KubeClient kube,
            NamespaceChoice namespaces,
            TemplateRenderer templateRenderer,
            PageRefreshEventStreams live) {
        this.kube = kube;
        this.namespaces = namespaces;
        this.templateRenderer = templateRenderer;
        this.live = live;
    }

    public void route(Router router) {
        router.get("/installed", this::show)
                .get("/installed/events", request -> live.of(WatchTopic.operators(namespaces.of(request))));
    }

    /** Empty if the operator was removed after it was listed. */
    static Optional<TroubleshootingReport> explain(KubeClient kube, InstalledOperatorStatus operator) {
        try {
            String name = operator.subscription().isEmpty() ? operator.csv() : operator.subscription();
            return new OperatorTroubleshooter(kube)
                    .explain(operator.namespace(), name).stream()
                            .min(comparing(found -> !found.name().equals(name)));
        } catch (InputException gone) {
            return Optional.empty();
        }
    }

    private ConsoleResponse show(ConsoleRequest request) {
        NamespaceFilter namespaceFilter = namespaces.filter(request);
        InstalledOperatorList list = new InstalledOperatorLister(kube).list(namespaceFilter.namespace());
        List<TroubleshootingReport> troubles = list.operators().stream()
                .filter(operator -> operator.health().isFailing())
                .limit(MAX_EXPLAINED)
                .flatMap(operator -> explain(kube, operator).stream())
                .toList();
        List<ServingOperator> elsewhere =
                new InstalledOperatorLister(kube).servingFromElsewhere(namespaceFilter.namespace());
        Set<String> readable = elsewhere.stream()
                .map(serving -> serving.original().namespace())
                .distinct()
                .filter(home -> new AccessReviewer(kube).isAllowed("list", ClusterServiceVersion.TYPE, home))
                .collect(toSet());
        return templateRenderer.render(
                "installed/list", new View(namespaceFilter, list, troubles, elsewhere, readable));
    }
}
