package dev.jolm.console.installed;

import dev.jolm.api.ApiType;
import dev.jolm.api.Hashes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.installed.AlmExamples;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.client.installed.OperandClient;
import dev.jolm.client.installed.OwnedApiDescription;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Creates a custom resource from one of an operator's examples. */
public final class CreateOperandPages {
    private final KubeClient kube;
    private final TemplateRenderer templateRenderer;

    /**
     * @param examples the names of the examples
     * @param chosen the index of the example in the editor
     * @param lack the permission that the user is missing to create it unchanged
     */
    public record Form(
            ObjectKey operator,
            OwnedApiDescription api,
            List<String> examples,
            int chosen,
            String manifest,
            Optional<String> lack) {
        public ConsoleLink self() {
            return link(operator, api);
        }
    }

    /** @param anyway where to post to create it despite the warnings; empty after a validation */
    public record Checked(List<String> warnings, Optional<ConsoleLink> anyway) {}

    private record Target(ClusterServiceVersion csv, OwnedApiDescription api, ApiType type) {}

    public CreateOperandPages(KubeClient kube, TemplateRenderer templateRenderer) {
        this.kube = kube;
        this.templateRenderer = templateRenderer;
    }

    public void route(Router router) {
        String form = "/installed/{namespace}/{name}/instances/{api}/new";
        router.get(form, this::form).post(form, this::create).post(form + "/check", this::check);
    }

    private ConsoleResponse form(ConsoleRequest request) {
        Target target = target(request);
        List<KubeObject> examples = AlmExamples.of(target.csv, target.type).stream()
                .map(KubeObject::new)
                .toList();
        int chosen = IntStream.range(0, examples.size())
                .filter(index -> Integer.toString(index).equals(request.query().get("example")))
                .findFirst()
                .orElse(0);
        KubeObject example = examples.get(chosen);
        return templateRenderer.render(
                "installed/create",
                new Form(
                        request.key(),
                        target.api,
                        examples.stream().map(Resource::name).toList(),
                        chosen,
                        YamlWriter.write(example.json()),
                        new AccessReviewer(kube).missingPermission("create", target.type, example.namespace())));
    }

    private ConsoleResponse check(ConsoleRequest request) {
        String manifest = request.form().verbatim("manifest");
        Target target = target(request);
        return templateRenderer.render(
                "installed/checked",
                new Checked(new OperandClient(kube, target.csv).validate(target.type, manifest), Optional.empty()));
    }

    private ConsoleResponse create(ConsoleRequest request) {
        String manifest = request.form().verbatim("manifest");
        Target target = target(request);
        var client = new OperandClient(kube, target.csv);
        List<String> warnings = client.validate(target.type, manifest);
        // The user accepts the warnings that they saw, and not those of a manifest that they edit afterwards.
        String seen = Hashes.sha256(String.join("\n", warnings));
        if (!warnings.isEmpty() && !request.query().get("accept").equals(seen)) {
            return templateRenderer.render(
                    "installed/checked",
                    new Checked(
                            warnings,
                            Optional.of(link(request.key(), target.api).with("accept", seen))));
        }
        client.create(target.type, manifest);
        return ConsoleResponse.goTo(
                ConsoleLink.toOperator(request.key()).then("instances").href());
    }

    private static ConsoleLink link(ObjectKey operator, OwnedApiDescription api) {
        return ConsoleLink.toOperator(operator)
                .then("instances")
                .then(api.name())
                .then("new");
    }

    private Target target(ConsoleRequest request) {
        String name = request.variable("api");
        return InstalledOperator.find(
                        kube, request.key().namespace(), request.key().name())
                .newest()
                .stream()
                .flatMap(csv -> OwnedApiDescription.of(kube, csv).stream()
                        .filter(api -> api.name().equals(name))
                        .flatMap(api -> api.type().map(type -> new Target(csv, api, type)).stream()))
                .findFirst()
                .orElseThrow(() ->
                        HttpStatusException.notFound(request.key().name() + " does not provide API " + name + "."));
    }
}
