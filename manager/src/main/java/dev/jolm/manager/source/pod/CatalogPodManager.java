package dev.jolm.manager.source.pod;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.GrpcCatalogClient;
import dev.jolm.registry.oci.ImageReference;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The pods that serve one catalog. A change starts a new pod next to the current one, which is deleted only after the
 * new content is loaded. A standby reads the leader's pods and writes nothing. Not thread-safe.
 */
public final class CatalogPodManager {
    private static final String HASH = Labels.JOLM_PREFIX + "pod-hash";
    private static final String SEQUENCE = Labels.JOLM_PREFIX + "pod-number";
    private static final String ORIGIN = Labels.JOLM_PREFIX + "pod-origin";
    private static final String SECRETS = Labels.JOLM_PREFIX + "pod-secrets";
    private static final String DEFAULT_DIRECTORY = "/configs";

    /** Limits how fast pods are recreated when a node rejects each one immediately. */
    private static final Duration SHORTEST_LIFE = Duration.ofSeconds(5);

    private final NodePullPrerequisites pullSupport;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final Leadership leadership;
    private final Clock clock;
    private String desiredHash = "";

    /**
     * What a pod should serve.
     *
     * @param directory the catalog's directory in the image; empty to run the image's own server
     * @param secrets changes whenever the pull secrets do
     */
    public record PodRequest(ImageReference image, String directory, String secrets) {}

    CatalogPodManager(
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            Leadership leadership,
            Clock clock,
            NodePullPrerequisites pullSupport) {
        this.pullSupport = pullSupport;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.leadership = leadership;
        this.clock = clock;
    }

    /** Enqueues the CatalogSource of each pod, Service and NetworkPolicy that changes. */
    public static void watch(KubernetesKindCaches builtIn, CacheRegistry cacheRegistry, ReconcileTriggers triggers) {
        Function<Resource, Collection<ObjectKey>> sources = object -> object.owners().stream()
                .filter(owner -> owner.kind().equals(CatalogSource.TYPE.kind()))
                .map(owner -> new ObjectKey(object.namespace(), owner.name()))
                .toList();
        triggers.on(builtIn.catalogPods, sources);
        triggers.on(builtIn.services, sources);
        cacheRegistry.onNewCache(cache -> {
            if (cache.type().equals(NodePullPrerequisites.NETWORK_POLICY)) {
                triggers.on(cache, sources);
            }
        });
    }

    /** Cleans up after a CatalogSource that no longer needs a pod. */
    public static void remove(
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            Leadership leadership,
            NodePullPrerequisites pullSupport,
            CatalogSource source) {
        var service = new CatalogPodNetworking(builtIn, cacheRegistry, kube, writer, pullSupport, source);
        List<CatalogOrUnpackPod> pods = pullSupport.podsOf(source);
        if (leadership.isLeading() && (!pods.isEmpty() || service.live().isPresent())) {
            service.remove();
            pods.forEach(writer::delete);
        }
    }

    /**
     * Ensures that a matching pod is running, and returns the digest to read.
     *
     * @throws RegistryException if the pod cannot run, or {@link CatalogPodStartingException}
     */
    public String serve(CatalogSource source, PodRequest podRequest) {
        ObjectNode wanted = desiredPod(source, podRequest);
        if (leadership.isLeading() && !source.isDeleting()) {
            Optional<CatalogOrUnpackPod> latest = latest(source);
            if (latest.map(pod -> needsReplacement(pod, podRequest)).orElse(true)) {
                latest.ifPresent(writer::delete);
                create(source, wanted, podRequest);
            }
            new CatalogPodNetworking(builtIn, cacheRegistry, kube, writer, pullSupport, source).apply();
        }
        Optional<CatalogOrUnpackPod> latest = latest(source);
        if (latest.filter(CatalogOrUnpackPod::isReady).isPresent()) {
            return latest.get().requireDigest();
        }
        latest.flatMap(pullSupport.diagnostics::of).ifPresent(failure -> {
            throw new RegistryException(failure);
        });
        return servedBefore(source).orElseThrow(CatalogPodStartingException::new);
    }

    /** Starts a second pod, so that the node resolves the tag again. */
    public void poll(CatalogSource source, PodRequest podRequest) {
        ObjectNode wanted = desiredPod(source, podRequest);
        if (leadership.isLeading()
                && !podRequest.image.isPinned()
                && latest(source).filter(CatalogOrUnpackPod::isReady).isPresent()) {
            create(source, wanted, podRequest);
        }
    }

    /** The digest of the oldest ready pod with the CatalogSource's current image. */
    public Optional<String> servedBefore(CatalogSource source) {
        return ready(source)
                .filter(pod -> pod.annotation(ORIGIN).equals(Optional.of(origin(source))))
                .flatMap(pod -> pod.digest().stream())
                .findFirst();
    }

    /** Empty if no pod is ready with this digest. */
    public Optional<CatalogLoadResult> read(CatalogSource source, String digest, DiskSpool spool) {
        return podServing(source, digest).map(pod -> {
            try {
                return GrpcCatalogClient.readOnce(
                        pod.hostAndPort(), pullSupport.tenantAuthorizer.egressPolicy(source.key()), spool);
            } catch (RegistryException e) {
                throw new RegistryException(
                        "the pod cannot be read: "
                                + Objects.toString(e.getMessage()).replace(pod.hostAndPort(), "the pod")
                                + ". The manager must be able to reach pods in " + source.namespace(),
                        e);
            }
        });
    }

    /** Deletes all pods except the one whose content is in use and one that may replace it. */
    public void deleteUnused(CatalogSource source, String loaded) {
        if (!leadership.isLeading() || desiredHash.isEmpty()) {
            return;
        }
        Optional<CatalogOrUnpackPod> inUse =
                podServing(source, loaded).or(() -> ready(source).findFirst());
        Optional<CatalogOrUnpackPod> next =
                latest(source).filter(pod -> !pod.isReady() || !pod.digest().equals(Optional.of(loaded)));
        Set<String> kept =
                Stream.concat(inUse.stream(), next.stream()).map(Resource::uid).collect(toSet());
        pullSupport.podsOf(source).stream()
                .filter(pod -> !kept.contains(pod.uid()))
                .forEach(writer::delete);
    }

    /** Whether a pod is still starting, in which case its events should be polled. */
    public boolean isStarting(CatalogSource source) {
        return latest(source).filter(CatalogOrUnpackPod::isReady).isEmpty();
    }

    public Optional<ObjectKey> service(CatalogSource source) {
        return new CatalogPodNetworking(builtIn, cacheRegistry, kube, writer, pullSupport, source)
                .live()
                .map(Resource::key);
    }

    /** The name prefix of a CatalogSource's objects. */
    static String namePrefix(CatalogSource source) {
        String name = source.name().replace('.', '-');
        return name.substring(0, Math.min(name.length(), 46));
    }

    /** An image without an entrypoint is served by the helper, for as long as such a pod exists. */
    private ObjectNode desiredPod(CatalogSource source, PodRequest podRequest) {
        CatalogPodRenderer specs = pullSupport.specs(source);
        Optional<ObjectNode> helped = pullSupport
                .helper()
                .map(helper -> pod(
                        source,
                        specs.serving(
                                podRequest.image,
                                podRequest.directory.isEmpty() ? DEFAULT_DIRECTORY : podRequest.directory,
                                helper)));
        ObjectNode chosen;
        if (podRequest.directory.isEmpty()) {
            ObjectNode own = pod(source, specs.running(podRequest.image));
            chosen = helped.filter(other -> pullSupport.podsOf(source).stream()
                            .anyMatch(pod -> hash(pod).equals(hash(other))
                                    || (hash(pod).equals(hash(own)) && pod.lacksCommand())))
                    .orElse(own);
        } else {
            chosen = helped.orElseThrow(() -> new RegistryException("a pod for spec.grpcPodConfig.extractContent needs"
                    + " jolm's own image; start the manager with --helper-image, or let it pull the catalog directly"));
        }
        desiredHash = hash(chosen);
        return chosen;
    }

    private static ObjectNode pod(CatalogSource source, PodSpec spec) {
        ObjectNode pod = Labels.managed(BuiltInTypes.POD.newObject(source.namespace(), ""))
                .set("spec", Json.tree(spec));
        ObjectNode labels = pod.withObject("/metadata/labels").put("olm.catalogSource", Labels.value(source.name()));
        CatalogPodNetworking.selector(source).forEach(labels::put);
        ObjectNode annotations = pod.withObject("/metadata/annotations");
        source.annotations().forEach(annotations::put);
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        annotations
                .put("cluster-autoscaler.kubernetes.io/safe-to-evict", "true")
                .put(ORIGIN, origin(source));
        annotations.put(HASH, Hashes.fnv1a(Json.canonical(pod)));
        return OwnerReference.controlling(source).addTo(pod);
    }

    /** The name is derived from the existing pods, so two successive leaders cannot both create the pod. */
    private void create(CatalogSource source, ObjectNode pod, PodRequest podRequest) {
        long number = pullSupport.podsOf(source).stream()
                        .mapToLong(CatalogPodManager::number)
                        .max()
                        .orElse(0)
                + 1;
        pod.withObject("/metadata")
                .put(
                        "name",
                        namePrefix(source) + "-"
                                + Hashes.sha256(source.uid() + hash(pod) + number)
                                        .substring(0, 8));
        pod.withObject("/metadata/annotations")
                .put(SEQUENCE, Long.toString(number))
                .put(SECRETS, podRequest.secrets);
        pullSupport.admitted(source, podWriter -> podWriter.create(pod));
    }

    /** A node backs off for up to five minutes before it retries a pull, even with new secrets. */
    private boolean needsReplacement(CatalogOrUnpackPod pod, PodRequest podRequest) {
        return pod.isTerminated()
                ? pod.created().plus(SHORTEST_LIFE).isBefore(clock.instant())
                : !pod.isReady() && !pod.annotation(SECRETS).equals(Optional.of(podRequest.secrets));
    }

    private Optional<CatalogOrUnpackPod> latest(CatalogSource source) {
        return pullSupport.podsOf(source).stream()
                .filter(pod -> !pod.isDeleting() && hash(pod).equals(desiredHash))
                .max(Comparator.comparingLong(CatalogPodManager::number));
    }

    /** Of pods with the same content, the oldest is kept unless its spec is out of date. */
    private Optional<CatalogOrUnpackPod> podServing(CatalogSource source, String digest) {
        return ready(source)
                .filter(pod -> pod.digest().equals(Optional.of(digest)))
                .min(comparing((CatalogOrUnpackPod pod) -> !hash(pod).equals(desiredHash))
                        .thenComparingLong(CatalogPodManager::number));
    }

    private Stream<CatalogOrUnpackPod> ready(CatalogSource source) {
        return pullSupport.podsOf(source).stream()
                .filter(CatalogOrUnpackPod::isReady)
                .sorted(Comparator.comparingLong(CatalogPodManager::number));
    }

    private static String origin(CatalogSource source) {
        return source.spec().image();
    }

    private static long number(Resource pod) {
        return pod.annotation(SEQUENCE)
                .filter(text -> text.matches("[0-9]{1,15}"))
                .map(Long::parseLong)
                .orElse(0L);
    }

    private static String hash(ObjectNode pod) {
        return hash(new KubeObject(pod));
    }

    private static String hash(Resource pod) {
        return pod.annotation(HASH).orElse("");
    }
}
