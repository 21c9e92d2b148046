package dev.jolm.console.installed;

import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.admin.instances.Examples;
import dev.jolm.admin.instances.Instances;
import dev.jolm.admin.instances.ProvidedApi;
import dev.jolm.admin.rights.Rights;
import dev.jolm.console.http.Request;
import dev.jolm.console.http.Response;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.Link;
import dev.jolm.console.page.Pages;
import dev.jolm.kube.Kube;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.yaml.YamlWriter;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Creates an object of an operator's API from an example. */
public final class InstancePages {
    private final Kube kube;
    private final Pages pages;

    /**
     * @param examples their names
     * @param chosen the index of the one in the manifest
     * @param lack the right that the user is missing to create it as it stands
     */
    public record Form(
            Key operator, ProvidedApi api, List<String> examples, int chosen, String manifest, Optional<String> lack) {
        public Link self() {
            return Link.toOperator(operator).then("instances").then(api.name()).then("new");
        }
    }

    public record Checked(List<String> warnings) {}

    private record Target(ClusterServiceVersion csv, ProvidedApi api, ApiType type) {}

    public InstancePages(Kube kube, Pages pages) {
        this.kube = kube;
        this.pages = pages;
    }

    public void route(Router router) {
        String form = "/installed/{namespace}/{name}/instances/{api}/new";
        router.get(form, this::form).post(form, this::create).post(form + "/check", this::check);
    }

    private Response form(Request request) {
        Target target = target(request);
        List<KubeObject> examples = Examples.of(target.csv, target.type).stream()
                .map(KubeObject::new)
                .toList();
        int chosen = IntStream.range(0, examples.size())
                .filter(index -> Integer.toString(index).equals(request.query().get("example")))
                .findFirst()
                .orElse(0);
        KubeObject example = examples.get(chosen);
        return pages.render(
                "installed/create",
                new Form(
                        request.key(),
                        target.api,
                        examples.stream().map(Resource::name).toList(),
                        chosen,
                        YamlWriter.write(example.json()),
                        new Rights(kube).lack("create", target.type, example.namespace())));
    }

    private Response check(Request request) {
        String manifest = request.form().verbatim("manifest");
        Target target = target(request);
        return pages.render(
                "installed/checked", new Checked(new Instances(kube, target.csv).validate(target.type, manifest)));
    }

    private Response create(Request request) {
        String manifest = request.form().verbatim("manifest");
        Target target = target(request);
        new Instances(kube, target.csv).create(target.type, manifest);
        return Response.goTo(Link.toOperator(request.key()).then("instances").href());
    }

    private Target target(Request request) {
        String name = request.variable("api");
        return InstalledOperator.find(
                        kube, request.key().namespace(), request.key().name())
                .newest()
                .stream()
                .flatMap(csv -> ProvidedApi.of(kube, csv).stream()
                        .filter(api -> api.name().equals(name))
                        .flatMap(api -> api.type().map(type -> new Target(csv, api, type)).stream()))
                .findFirst()
                .orElseThrow(() -> HttpStatusException.notFound(request.key().name() + " serves no API " + name + "."));
    }
}
