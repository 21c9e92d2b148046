package dev.jolm.manager.source.pod;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.KeyedLocks;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.node.BundleHttpTransfer;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.PulledBundle;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpecBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Pulls a bundle through a node: runs a Job in the CatalogSource's namespace and reads the manifests from its pod. */
public final class BundleUnpackJobRunner {
    private static final ApiType JOB = ApiType.namespaced("batch/v1", "Job", "jobs");
    private static final String UNPACKS = Labels.JOLM_PREFIX + "unpacks";
    private static final Duration POD_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    /** An abandoned Job is cleaned up after this time. */
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    private final NodePullPrerequisites pullSupport;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final Leadership leadership;
    private final KeyedLocks<Request> locks = new KeyedLocks<>();
    private final Map<Request, KubeObject> started = new ConcurrentHashMap<>();
    private final Object podChanges = new Object();

    private record Request(String sourceUid, ImageReference image) {}

    BundleUnpackJobRunner(
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            Leadership leadership,
            NodePullPrerequisites pullSupport) {
        this.pullSupport = pullSupport;
        this.kube = kube;
        this.writer = writer;
        this.leadership = leadership;
        builtIn.catalogPods.onChange((before, after) -> {
            synchronized (podChanges) {
                podChanges.notifyAll();
            }
        });
    }

    /**
     * Waits for the bundle, but fails as soon as it is known why the pod is stuck. The Job is then kept for the retry.
     *
     * @throws RegistryException with the cause
     */
    public PulledBundle pull(CatalogSource source, ImageReference image) {
        if (!leadership.isLeading()) {
            throw new RegistryException("only the leader replica of jolm creates Jobs; try again");
        }
        var request = new Request(source.uid(), image);
        return locks.with(request, () -> {
            try {
                KubeObject job = job(source, image);
                Optional.ofNullable(started.put(request, job))
                        .filter(earlier -> !earlier.uid().equals(job.uid()))
                        .ifPresent(writer::delete);
                pullSupport.applyIfAllowed(
                        source, NodePullPrerequisites.networkPolicy(job, job.name(), labels(source, job.name())));
                CatalogOrUnpackPod pod = awaitPod(job);
                BundleManifests manifests = BundleHttpTransfer.fetch(
                        pod.address(), pullSupport.tenantAuthorizer.egressPolicy(source.key()), token(job));
                var pulled = new PulledBundle(pod.requireDigest(), manifests);
                cancel(source, image);
                return pulled;
            } finally {
                cancelIfInterrupted(source, image);
            }
        });
    }

    /** An interrupt means that nobody wants the bundle any more. It would also abort the request. */
    private void cancelIfInterrupted(CatalogSource source, ImageReference image) {
        if (Thread.interrupted()) {
            try {
                cancel(source, image);
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Like {@link #cancel}, once any pull that is ending has ended. */
    public void abandon(CatalogSource source, ImageReference image) {
        locks.with(new Request(source.uid(), image), () -> {
            cancel(source, image);
            return true;
        });
    }

    /** Deletes the Job for an image, if this manager is waiting for one. */
    public void cancel(CatalogSource source, ImageReference image) {
        Optional.ofNullable(started.remove(new Request(source.uid(), image)))
                .filter(job -> leadership.isLeading())
                .ifPresent(writer::delete);
    }

    /** The Job's name depends on the pull secrets, so that a fixed secret is tried immediately. */
    private KubeObject job(CatalogSource source, ImageReference image) {
        PodSpec spec =
                pullSupport.specs(source).unpacking(image, pullSupport.helper().orElseThrow());
        List<String> secrets = spec.getImagePullSecrets().stream()
                .map(LocalObjectReference::getName)
                .flatMap(name -> kube.get(BuiltInTypes.SECRET, new ObjectKey(source.namespace(), name)).stream())
                .map(Resource::resourceVersion)
                .toList();
        String name = "jolm-unpack-"
                + Hashes.sha256(source.uid() + secrets + Json.canonical(Json.tree(spec)))
                        .substring(0, 16);
        return kube.get(JOB, new ObjectKey(source.namespace(), name)).orElseGet(() -> create(source, name, spec));
    }

    private KubeObject create(CatalogSource source, String name, PodSpec spec) {
        spec.getContainers()
                .get(1)
                .setEnv(List.of(
                        new EnvVar(BundleHttpTransfer.TOKEN, UUID.randomUUID().toString(), null)));
        Map<String, String> labels = labels(source, name);
        ObjectNode job = OwnerReference.controlling(source).addTo(JOB.newObject(source.namespace(), name));
        job.withObject("/metadata").set("labels", Json.tree(labels));
        JobSpec jobSpec = new JobSpecBuilder()
                .withBackoffLimit(3)
                .withActiveDeadlineSeconds(LIFETIME.toSeconds())
                .withTtlSecondsAfterFinished(0)
                .withTemplate(new PodTemplateSpec(
                        new ObjectMetaBuilder().withLabels(labels).build(), spec))
                .build();
        job.set("spec", Json.tree(jobSpec));
        return pullSupport.admitted(source, podWriter -> {
            // A Job reports only in events that its pod was rejected, so dry-run the pod first.
            writer.dryRunCreate(
                    BuiltInTypes.POD.newObject(source.namespace(), name).set("spec", Json.tree(spec)));
            return podWriter.create(job);
        });
    }

    private static Map<String, String> labels(CatalogSource source, String name) {
        return Map.of(Labels.CATALOG, Labels.value(source.name()), UNPACKS, name);
    }

    private CatalogOrUnpackPod awaitPod(KubeObject job) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < POD_TIMEOUT.toNanos()) {
            Optional<CatalogOrUnpackPod> pod = pullSupport.podsOf(job).stream()
                    .filter(found -> !found.isDeleting())
                    .max(comparing(CatalogOrUnpackPod::created));
            if (pod.filter(CatalogOrUnpackPod::isReady).isPresent()) {
                return pod.get();
            }
            pod.map(pullSupport.diagnostics::of)
                    .orElseGet(() -> withoutPod(job))
                    .ifPresent(failure -> {
                        throw new RegistryException(failure);
                    });
            awaitChange();
        }
        throw new RegistryException(
                job.describe() + " has not read it yet; if this persists, check the Job's events and its pod");
    }

    private Optional<String> withoutPod(KubeObject job) {
        boolean running = kube.get(JOB, job.key())
                .filter(live -> live.uid().equals(job.uid()) && !live.isTrue("Failed"))
                .isPresent();
        if (running) {
            return pullSupport.diagnostics.noNode();
        }
        writer.delete(job);
        return Optional.of("its Job ended before reading the image; a new Job will be created");
    }

    @SuppressWarnings("WaitNotInLoop")
    private void awaitChange() {
        synchronized (podChanges) {
            try {
                podChanges.wait(POLL_INTERVAL.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RegistryException("waiting for it was interrupted", e);
            }
        }
    }

    private static String token(Resource job) {
        return Json.items(job.json().at("/spec/template/spec/containers"))
                .flatMap(container -> Json.items(container.path("env")))
                .filter(variable -> variable.path("name").asText().equals(BundleHttpTransfer.TOKEN))
                .map(variable -> variable.path("value").asText())
                .findFirst()
                .orElse("");
    }
}
