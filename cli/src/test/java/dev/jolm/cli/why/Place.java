package dev.jolm.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.cli.Cli;
import dev.jolm.kube.Kube;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.yaml.Yaml;
import dev.jolm.sandbox.Fault;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A namespace on the shared sandbox, where no manager runs: tests write each status as upstream OLM would. */
final class Place {
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String namespace = "why" + COUNT.incrementAndGet();
    final Kube kube = SandboxExtension.sandbox().kube();

    Place() {
        kube.create(Types.NAMESPACE, Types.NAMESPACE.newObject("", namespace));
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
        put(Types.SERVICE_ACCOUNT, "default", "{}");
        put(
                ClusterServiceVersion.TYPE,
                "etcd.v1",
                "{spec: {displayName: etcd, install: {strategy: deployment, spec: {deployments: [{name: operator, spec: %s}]}}}, status: {%s}}"
                        .formatted(deployment, csvStatus));
        put(Types.DEPLOYMENT, "operator", "{spec: %s}".formatted(deployment));
        SandboxExtension.sandbox().node().release(namespace, "operator");
    }

    /** Gives the Deployment a pod that keeps exiting with this termination message. */
    void crash(String lastWords) {
        SandboxExtension.sandbox().node().hold(namespace, "operator", Fault.UNREADY);
        KubeObject deployment =
                kube.get(Types.DEPLOYMENT, new Key(namespace, "operator")).orElseThrow();
        put(Types.POD, "operator-1", """
                metadata: {labels: {app: a}, ownerReferences: [%s]}
                spec: {containers: [{name: manager, image: example.invalid/a}]}
                status:
                  qosClass: BestEffort
                  containerStatuses:
                  - {name: manager, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, message: %s}}}
                """.formatted(Json.tree(OwnerReference.plain(deployment)), Json.tree(lastWords)));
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

    Cli why(Object... args) {
        return Cli.run(Stream.concat(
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
        Cli result = why(name);
        assertThat(result.out() + result.err())
                .contains(Stream.of(parts)
                        .map(part -> part.replace("$NS", namespace))
                        .toList());
        assertThat(result.exit()).isEqualTo(1);
    }
}
