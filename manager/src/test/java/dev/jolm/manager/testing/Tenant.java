package dev.jolm.manager.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.testkit.ApiServerTestProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A test's own namespace, and what an administrator does there. In YAML and names, {@code $NS} stands for its name. */
public final class Tenant {
    private static final AtomicInteger COUNT = new AtomicInteger();

    private final String namespace = "t" + COUNT.incrementAndGet();
    private final KubeClient kube;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    Tenant(KubeClient kube) {
        this.kube = kube;
        kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", namespace));
    }

    public String namespace() {
        return namespace;
    }

    /** A bundle of the package {@code <namespace>-<name>}, so that no two tests share a package or a CRD. */
    public TestBundle bundle(String name, String version) {
        return new TestBundle(namespace, name, version);
    }

    /** Applies the OperatorGroup {@code group} with these targets; none makes it global. */
    public Tenant group(String... targets) {
        ObjectNode group = OperatorGroup.TYPE.newObject(namespace, "group");
        ObjectNode spec = group.putObject("spec");
        if (targets.length > 0) {
            spec.set("targetNamespaces", Json.tree(targets));
        }
        apply(group);
        return this;
    }

    public Tenant ownNamespaceGroup() {
        return group(namespace);
    }

    /** Applies each document, and returns the last. */
    public KubeObject apply(String yaml) {
        List<KubeObject> applied = Yaml.read(expand(yaml), "test").stream()
                .map(document -> apply((ObjectNode) document.json()))
                .toList();
        return applied.get(applied.size() - 1);
    }

    /** Applies an object as the field manager {@code test}, in this namespace unless it names another. */
    public KubeObject apply(ObjectNode object) {
        Gvk gvk = new KubeObject(object).gvk();
        ApiType type = await().until(
                        () -> kube.discover(gvk.apiVersion()).stream()
                                .filter(served -> served.matches(gvk))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        ObjectNode placed = object.deepCopy();
        if (type.namespaced() && placed.at("/metadata/namespace").isMissingNode()) {
            placed.withObject("/metadata").put("namespace", namespace);
        }
        return kube.apply(type, placed, "test");
    }

    /** Applies a bundle's CSV with the CRDs, account and RBAC that a plan would make, but with no plan. */
    public KubeObject applyByHand(TestBundle bundle) {
        BundleManifests manifests = bundle.manifests();
        manifests.others().forEach(object -> apply(object.json()));
        KubeObject csv = apply(manifests.csv().json());
        RenderedBundle.of(new BundleManifests(ClusterServiceVersion.of(csv.json()), List.of()), csv.namespace())
                .bundleObjects()
                .stream()
                .map(Resource::json)
                .forEach(object -> apply(
                        new KubeObject(object).namespace().isEmpty()
                                ? object
                                : OwnerReference.plain(csv).addTo(object)));
        return csv;
    }

    public Optional<KubeObject> find(ApiType type, String name) {
        return kube.get(type, key(type, name));
    }

    /** Waits for the object to exist. */
    public KubeObject get(ApiType type, String name) {
        return await(type.kind() + " " + name)
                .until(() -> find(type, name), Optional::isPresent)
                .orElseThrow();
    }

    public List<KubeObject> list(ApiType type) {
        return kube.list(type, ListOptions.in(namespace));
    }

    /** Waits until the assertions hold for the object. */
    public KubeObject eventually(ApiType type, String name, Consumer<KubeObject> assertions) {
        var last = new AtomicReference<KubeObject>();
        await().untilAsserted(() -> {
            last.set(find(type, name)
                    .orElseThrow(() -> new AssertionError("there is no " + type.kind() + " " + name + "; " + state())));
            assertions.accept(last.get());
        });
        return last.get();
    }

    public ClusterServiceVersion awaitCsv(String name, CsvPhase phase) {
        return awaitCsv(name, phase, "");
    }

    public ClusterServiceVersion awaitCsv(String name, CsvPhase phase, String reason) {
        return ClusterServiceVersion.of(eventually(
                        ClusterServiceVersion.TYPE,
                        name,
                        csv -> assertThat(csv.text("/status/phase") + "/" + csv.text("/status/reason") + ": "
                                        + csv.text("/status/message"))
                                .startsWith(phase + "/" + (reason.isEmpty() ? "" : reason + ":")))
                .json());
    }

    public void awaitGone(ApiType type, String name) {
        await().untilAsserted(() ->
                assertThat(find(type, name)).as("%s %s", type.kind(), name).isEmpty());
    }

    /** A merge patch, in YAML. */
    public KubeObject patch(ApiType type, String name, String yaml) {
        return kube.patch(type, key(type, name), Yaml.object(expand(yaml)));
    }

    /** Uses the scale subresource, as a HorizontalPodAutoscaler and kubectl scale do. */
    public void scale(String deployment, int replicas) {
        ObjectKey key = key(BuiltInTypes.DEPLOYMENT, deployment);
        Path kubeconfig = ManagerExtension.sandbox().kubeconfig();
        String token =
                Yaml.read(kubeconfig).get(0).json().at("/users/0/user/token").asText();
        var patch = new ApiServerTestProxy.Call(
                "PATCH",
                "/apis/apps/v1/namespaces/%s/deployments/%s/scale?fieldManager=autoscaler"
                        .formatted(key.namespace(), key.name()),
                Map.of("Authorization", "Bearer " + token, "Content-Type", "application/merge-patch+json"),
                "{\"spec\": {\"replicas\": %d}}".formatted(replicas));
        // KubeClient has no use for the scale subresource.
        try (var proxy = new ApiServerTestProxy(kubeconfig, (call, way) -> way.forward(call), () -> {})) {
            ApiServerTestProxy.Reply reply = proxy.forward(patch);
            assertThat(reply.code()).as(reply.body()).isEqualTo(200);
        } catch (IOException | GeneralSecurityException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public void delete(ApiType type, String name) {
        kube.delete(type, key(type, name));
    }

    /** The reasons of the events about an object. */
    public List<String> eventReasons(String name) {
        return list(BuiltInTypes.EVENT).stream()
                .filter(event -> event.text("/involvedObject/name").equals(name))
                .map(event -> event.text("/reason"))
                .toList();
    }

    /** Runs after the test, once the namespace's operators are gone. */
    public void afterwards(Runnable cleanUp) {
        cleanUps.push(cleanUp);
    }

    void remove() {
        for (ApiType type : List.of(
                Subscription.TYPE,
                InstallPlan.TYPE,
                CatalogSource.TYPE,
                ClusterServiceVersion.TYPE,
                OperatorGroup.TYPE)) {
            list(type).forEach(object -> kube.delete(type, object));
        }
        kube.delete(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace));
        await().until(() -> kube.list(
                        ClusterServiceVersion.TYPE,
                        ListOptions.in(namespace)
                                .labelled("!" + Labels.COPIED_FROM)
                                .onlyMetadata())
                .isEmpty());
        cleanUps.forEach(Runnable::run);
    }

    private String state() {
        return Stream.of(Subscription.TYPE, InstallPlan.TYPE)
                .flatMap(type -> list(type).stream())
                .map(object -> object.describe() + " says " + object.json().at("/status/conditions"))
                .collect(joining("; "));
    }

    private ObjectKey key(ApiType type, String name) {
        return new ObjectKey(type.namespaced() ? namespace : "", expand(name));
    }

    private String expand(String text) {
        return text.replace("$NS", namespace);
    }
}
