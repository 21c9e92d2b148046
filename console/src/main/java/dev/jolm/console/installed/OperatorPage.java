package dev.jolm.console.installed;

import static java.util.Comparator.comparing;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Operator;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.WatchTopic;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.installed.OperandClient;
import dev.jolm.client.installed.OperatorComponentReader;
import dev.jolm.client.installed.OperatorTimeline;
import dev.jolm.client.installed.OwnedApiDescription;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.PageRefreshEventStreams;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An operator's status, components and custom resources. */
public final class OperatorPage {
    private final KubeClient kube;
    private final TemplateRenderer templateRenderer;
    private final PageRefreshEventStreams live;

    public record Overview(OperatorPageHeader heading, List<OperatorTimeline.Entry> timeline) {}

    /** @param lack the missing permission that prevents listing the components */
    public record Components(
            OperatorPageHeader heading, List<OperatorComponentReader.Component> parts, Optional<String> lack) {}

    public record Apis(OperatorPageHeader heading, List<OperandClient.Listing> listings) {}

    public OperatorPage(KubeClient kube, TemplateRenderer templateRenderer, PageRefreshEventStreams live) {
        this.kube = kube;
        this.templateRenderer = templateRenderer;
        this.live = live;
    }

    public void route(Router router) {
        String operator = "/installed/{namespace}/{name}";
        router.get(operator, this::overview)
                .get(operator + "/components", this::components)
                .get(operator + "/instances", this::instances)
                .get(operator + "/events", request -> follow(request, Stream.empty()))
                .get(
                        operator + "/components/events",
                        request -> follow(request, Stream.of(WatchTopic.of(Operator.TYPE, ""))))
                .get(operator + "/instances/events", request -> follow(request, instanceTopics(request)));
    }

    /**
     * Empty if the operator was removed, or the user cannot list both Subscriptions and CSVs. The header reports both
     * cases.
     */
    static Optional<InstalledOperator> objects(KubeClient kube, ObjectKey name) {
        try {
            return InstalledOperator.named(InstalledOperator.all(kube, name.namespace()), name.name());
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private ConsoleResponse overview(ConsoleRequest request) {
        OperatorPageHeader operatorHeader = heading(request);
        return templateRenderer.render(
                "installed/overview",
                new Overview(
                        operatorHeader,
                        objects(kube, request.key()).map(OperatorTimeline::of).orElse(List.of())));
    }

    private ConsoleResponse components(ConsoleRequest request) {
        OperatorPageHeader operatorHeader = heading(request);
        Optional<String> lack = new AccessReviewer(kube).missingPermission("get", Operator.TYPE, "");
        List<OperatorComponentReader.Component> components = lack.isPresent()
                ? List.of()
                : objects(kube, request.key())
                        .map(operator -> OperatorComponentReader.of(kube, operator))
                        .orElse(List.of());
        return templateRenderer.render("installed/components", new Components(operatorHeader, components, lack));
    }

    private ConsoleResponse instances(ConsoleRequest request) {
        OperatorPageHeader operatorHeader = heading(request);
        List<OperandClient.Listing> listings = release(request)
                .flatMap(csv -> OwnedApiDescription.of(kube, csv).stream().map(new OperandClient(kube, csv)::list))
                .sorted(comparing(listing -> listing.total() == 0))
                .toList();
        return templateRenderer.render("installed/instances", new Apis(operatorHeader, listings));
    }

    private Stream<WatchTopic> instanceTopics(ConsoleRequest request) {
        return release(request)
                .flatMap(csv -> OwnedApiDescription.of(kube, csv).stream()
                        .flatMap(api -> api.type().stream())
                        .flatMap(type -> new OperandClient(kube, csv)
                                .scope(type).stream().map(namespace -> WatchTopic.of(type, namespace))));
    }

    private Stream<ClusterServiceVersion> release(ConsoleRequest request) {
        return objects(kube, request.key()).flatMap(InstalledOperator::newest).stream();
    }

    private ConsoleResponse follow(ConsoleRequest request, Stream<WatchTopic> more) {
        return live.of(Stream.concat(WatchTopic.operators(request.key().namespace()).stream(), more)
                .toList());
    }

    private OperatorPageHeader heading(ConsoleRequest request) {
        return OperatorPageHeader.of(kube, OperatorPageHeader.find(kube, request.key()));
    }
}
