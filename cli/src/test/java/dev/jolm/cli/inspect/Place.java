package dev.jolm.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.kube.KubeClient;
import dev.jolm.sandbox.PodFault;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A namespace on the shared sandbox, where no manager runs: tests write each status as upstream OLM would. */
final class Place {
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String namespace = "why" + COUNT.incrementAndGet();
    final KubeClient kube = SandboxExtension.sandbox().kube();

    Place() {
        kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", namespace));
    }

    /** A ready catalog and a usable group. */
    static Place prepared() {
        var place = new Place();
        place.put(
                CatalogSource.TYPE,
                "community",
                "{spec: {sourceType: grpc}, status: {connectionState: {lastObservedState: READY}}}");
        place.group("group");
        return place;
    }

    void group(String name) {
        put(
                OperatorGroup.TYPE,
                name,
                "{spec: {targetNamespaces: [$NS]}, status: {namespaces: [$NS], lastUpdated: $NOW}}");
    }

    /** Both are YAML fields, on top of a Subscription to the package {@code etcd}. */
    void subscribe(String name, String spec, String status) {
        put(
                Subscription.TYPE,
                name,
                "{spec: {name: etcd, channel: stable, source: community, sourceNamespace: $NS, %s}, status: {lastUpdated: $NOW, %s}}"
                        .formatted(spec, status));
    }

    /** The Subscription {@code db} with a plan, and no CSV. */
    void plan(String status) {
        subscribe("db", "", "currentCSV: etcd.v1, installPlanRef: {name: install-1, namespace: $NS}");
        put(
                InstallPlan.TYPE,
                "install-1",
                "{spec: {clusterServiceVersionNames: [etcd.v1], approval: Manual, approved: false}, status: {catalogSources: [], %s}}"
                        .formatted(status));
    }

    /** The whole chain down to the Deployment {@code operator}. */
    void install(String csvStatus) {
        String deployment =
                "{selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: manager, image: example.invalid/a}]}}}";
        plan("phase: Complete");
        put(BuiltInTypes.SERVICE_ACCOUNT, "default", "{}");
        put(
                ClusterServiceVersion.TYPE,
                "etcd.v1",
                "{spec: {displayName: etcd, install: {strategy: deployment, spec: {deployments: [{name: operator, spec: %s}]}}}, status: {%s}}"
                        .formatted(deployment, csvStatus));
        put(BuiltInTypes.DEPLOYMENT, "operator", "{spec: %s}".formatted(deployment));
        SandboxExtension.sandbox().node().release(namespace, "operator");
    }

    /** Gives the Deployment a pod that keeps exiting with this termination message. */
    void crash(String lastWords) {
        SandboxExtension.sandbox().node().hold(namespace, "operator", PodFault.UNREADY);
        KubeObject deployment = kube.get(BuiltInTypes.DEPLOYMENT, new ObjectKey(namespace, "operator"))
                .orElseThrow();
        put(BuiltInTypes.POD, "operator-1", """
                metadata: {labels: {app: a}, ownerReferences: [%s]}
                spec: {containers: [{name: manager, image: example.invalid/a}]}
                status:
                  qosClass: BestEffort
                  containerStatuses:
                  - {name: manager, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, message: %s}}}
                """.formatted(
                        Json.tree(OwnerReference.plain(deployment)), Json.tree(lastWords)));
    }

    /** In YAML, {@code $NS} stands for the namespace and {@code $NOW} for a time. */
    void put(ApiType type, String name, String yaml) {
        ObjectNode content = Yaml.object(yaml.replace("$NS", namespace).replace("$NOW", "'2026-01-01T00:00:00Z'"));
        content.withObject("/metadata").setAll(type.newObject(namespace, name).withObject("/metadata"));
        put(type, content.put("apiVersion", type.gvk().apiVersion()).put("kind", type.kind()));
    }

    void put(ApiType type, ObjectNode content) {
        KubeObject made = kube.apply(type, content);
        if (content.has("status") && !made.json().path("status").equals(content.path("status"))) {
            kube.editStatus(type, made.key(), any -> content.path("status"));
        }
    }

    CommandResult why(Object... args) {
        return CommandResult.run(Stream.concat(
                        Stream.of(
                                "why",
                                "--kubeconfig",
                                SandboxExtension.sandbox().kubeconfig(),
                                "-n",
                                namespace),
                        Stream.of(args))
                .toArray());
    }

    void assertFails(String name, String... parts) {
        CommandResult result = why(name);
        assertThat(result.out() + result.err())
                .contains(Stream.of(parts)
                        .map(part -> part.replace("$NS", namespace))
                        .toList());
        assertThat(result.exit()).isEqualTo(1);
    }
}
