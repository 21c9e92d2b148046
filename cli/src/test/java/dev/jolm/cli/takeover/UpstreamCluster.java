package dev.jolm.cli.takeover;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.Manager;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A sandbox of its own with the Deployments of upstream's controllers, which run nothing there. So does jolm's
 * Deployment, and a manager in this process stands in for its pods.
 */
final class UpstreamCluster implements AutoCloseable {
    final Sandbox sandbox = Sandbox.start(SandboxOptions.defaults());
    final KubeClient kube = sandbox.kube();

    private final Path cache;
    private KubeClient managerClient;
    private Manager manager;

    UpstreamCluster(Path cache) {
        this.cache = cache;
    }

    void addControllers() {
        controllers().forEach(yaml -> write(BuiltInTypes.DEPLOYMENT, "kubectl", yaml));
    }

    /** A stand-in for the olm.yaml of an upstream release, with these further documents. */
    Path manifests(String release, String... more) throws IOException {
        String packageServer = """
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: packageserver, namespace: olm, labels: {olm.version: %s}}
                spec:
                  displayName: Package Server
                  install: {strategy: deployment}
                  apiservicedefinitions:
                    owned: [{group: packages.operators.coreos.com, version: v1, kind: PackageManifest, name: packagemanifests}]
                """.formatted(release);
        return Files.writeString(
                Files.createTempFile(cache, "olm", ".yaml"),
                Stream.of(controllers(), Stream.of(packageServer), Stream.of(more))
                        .flatMap(documents -> documents)
                        .collect(joining("\n---\n", "---\n", "\n---\n")));
    }

    /** What a restart would change, for each operator's Deployment. */
    Map<String, String> rollouts() {
        return kube.list(BuiltInTypes.DEPLOYMENT, ListOptions.ALL.labelled(Labels.MANAGED)).stream()
                .collect(toMap(
                        Resource::describe, found -> found.uid() + found.json().get("spec")));
    }

    private static Stream<String> controllers() {
        return Map.of("olm-operator", "olm", "catalog-operator", "catalog").entrySet().stream()
                .map(controller -> """
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: NAME, namespace: olm, labels: {app: NAME}}
                spec:
                  replicas: 1
                  selector: {matchLabels: {app: NAME}}
                  template:
                    metadata: {labels: {app: NAME}}
                    spec: {containers: [{name: NAME, image: example.invalid/olm, command: [/bin/%s], args: [--namespace, olm]}]}
                """.replace("NAME", controller.getKey()).formatted(controller.getValue()));
    }

    KubeObject write(ApiType type, String fieldManager, String yaml) {
        ObjectNode object =
                Yaml.object(yaml).put("apiVersion", type.gvk().apiVersion()).put("kind", type.kind());
        KubeObject made = kube.apply(type, object, fieldManager);
        return object.has("status") ? kube.editStatus(type, made.key(), any -> object.get("status")) : made;
    }

    KubeObject get(ApiType type, String key) {
        return await(type.kind() + " " + key)
                .until(() -> kube.get(type, ObjectKey.parse(key)), Optional::isPresent)
                .orElseThrow();
    }

    void patch(ApiType type, String key, String yaml) {
        kube.patch(type, ObjectKey.parse(key), Yaml.object(yaml));
    }

    List<Integer> upstreamReplicas() {
        return kube
                .list(BuiltInTypes.DEPLOYMENT, ListOptions.in("olm").labelled(UpstreamOlmDetector.CONTROLLER_SELECTOR))
                .stream()
                .map(deployment -> deployment.json().at("/spec/replicas").asInt())
                .toList();
    }

    CommandResult jolm(Object... args) {
        return CommandResult.run(Stream.concat(Stream.of(args), Stream.of("--kubeconfig", sandbox.kubeconfig()))
                .toArray());
    }

    CommandResult setup(Object... args) {
        return jolm(Stream.concat(Stream.of("setup", "--image=example.invalid/jolm:1"), Stream.of(args))
                .toArray());
    }

    Manager startManager() {
        stopManager();
        managerClient = KubeClient.connect(sandbox.managerKubeconfig());
        manager = Manager.start(managerClient, ManagerSettings.defaults(RegistrySettings.of(cache)));
        return manager;
    }

    void stopManager() {
        if (manager != null) {
            manager.close();
            managerClient.close();
            manager = null;
        }
    }

    void settle() {
        await().atMost(Duration.ofMinutes(2))
                .during(Duration.ofSeconds(1))
                .pollInterval(Duration.ofMillis(5))
                .until(manager::isIdle);
    }

    @Override
    public void close() {
        stopManager();
        sandbox.close();
    }
}
