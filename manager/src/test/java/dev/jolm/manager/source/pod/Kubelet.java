package dev.jolm.manager.source.pod;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.registry.grpc.GrpcCatalogServer;
import dev.jolm.registry.node.BundleHttpTransfer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Writes what a node would report of the manager's pods. Each gets a loopback address of its own, where a real server listens. */
final class Kubelet {
    static final ApiType JOB = ApiType.namespaced("batch/v1", "Job", "jobs");

    private final Tenant tenant;
    private final Set<String> seen = new HashSet<>();

    Kubelet(Tenant tenant) {
        this.tenant = tenant;
    }

    static String digest(int number) {
        return "sha256:" + Integer.toString(number).repeat(64);
    }

    List<KubeObject> pods() {
        return ManagerExtension.kube()
                .list(BuiltInTypes.POD, ListOptions.in(tenant.namespace()).labelled(Labels.CATALOG));
    }

    KubeObject awaitNewPod() {
        return awaitNew(this::pods);
    }

    KubeObject serve(KubeObject pod, String digest, TestBundle... bundles) {
        InetSocketAddress address = newAddress();
        tenant.afterwards(GrpcCatalogServer.start(TestCatalog.content(bundles), address)::close);
        return ready(pod, address, digest);
    }

    /** Makes the pod of the next Job, as the Job controller would. */
    KubeObject awaitNewJobsPod() {
        KubeObject job = awaitNew(() -> tenant.list(JOB));
        ObjectNode pod = BuiltInTypes.POD.newObject(tenant.namespace(), "pod-" + job.uid());
        pod.withObject("/metadata").set("labels", job.json().at("/spec/template/metadata/labels"));
        pod.set("spec", job.json().at("/spec/template/spec"));
        return ManagerExtension.kube()
                .create(BuiltInTypes.POD, OwnerReference.controlling(job).addTo(pod));
    }

    void handOver(KubeObject pod, String digest, TestBundle bundle) throws IOException {
        InetSocketAddress address = newAddress();
        tenant.afterwards(BundleHttpTransfer.serve(
                bundle::manifests, pod.text("/spec/containers/1/env/0/value"), address)::close);
        ready(pod, address, digest);
    }

    void holdUp(KubeObject pod, String reason, String message) {
        ObjectNode status = Yaml.object("conditions: [{type: PodScheduled, status: 'True'}]");
        container(status, pod)
                .withObject("/state/waiting")
                .put("reason", reason)
                .put("message", message);
        ManagerExtension.kube().editStatus(BuiltInTypes.POD, pod.key(), any -> status);
    }

    void report(KubeObject pod, String status) {
        ManagerExtension.kube().editStatus(BuiltInTypes.POD, pod.key(), any -> Yaml.object(status));
    }

    private KubeObject ready(KubeObject pod, InetSocketAddress address, String digest) {
        ObjectNode status = Yaml.object("{phase: Running, conditions: [{type: Ready, status: 'True'}]}")
                .put("podIP", address.getHostString());
        container(status, pod).put("imageID", "registry.invalid/any@" + digest).put("ready", true);
        return ManagerExtension.kube().editStatus(BuiltInTypes.POD, pod.key(), any -> status);
    }

    private static ObjectNode container(ObjectNode status, KubeObject pod) {
        return status.putArray("containerStatuses").addObject().put("name", pod.text("/spec/containers/0/name"));
    }

    private KubeObject awaitNew(Supplier<List<KubeObject>> objects) {
        KubeObject found = await().until(
                        () -> objects.get().stream()
                                .filter(object -> !seen.contains(object.uid()))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        seen.add(found.uid());
        return found;
    }

    private static InetSocketAddress newAddress() {
        String host = ThreadLocalRandom.current()
                .ints(3, 1, 255)
                .mapToObj(Integer::toString)
                .collect(joining(".", "127.", ""));
        return new InetSocketAddress(host, CatalogPodRenderer.PORT);
    }
}
