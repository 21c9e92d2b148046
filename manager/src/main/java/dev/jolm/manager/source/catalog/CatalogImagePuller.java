package dev.jolm.manager.source.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.Backoff;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.manager.source.CatalogSourceImageClient;
import dev.jolm.manager.source.pod.CatalogPodManager;
import dev.jolm.manager.source.pod.CatalogPodRenderer;
import dev.jolm.manager.source.pod.CatalogPodStartingException;
import dev.jolm.manager.source.pod.NodePullPrerequisites;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.source.CatalogOrigin;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pulls a catalog image directly if possible, and otherwise through a pod. Either way, revisions are digests. */
final class CatalogImagePuller {
    private static final Duration LOOK_AT_POD = Duration.ofSeconds(5);
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(1));
    private static final Backoff RETRY_WHILE_SERVED = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(15));

    private final Clock clock;
    private final CatalogSourceImageClient imageAccess;
    private final NodePullPrerequisites pullSupport;
    private final CatalogPodManager pods;
    private final ImageReference image;
    private final CatalogOrigin.Image origin;

    /** A node may resolve the tag only if the image needs no signature. Otherwise it gets a verified digest. */
    private final boolean resolvedByNode;

    private @Nullable RunAsPodReason podRequirement;
    private String secrets = "";
    private boolean pollDue;

    /** The last digest from the registry; empty if it did not respond. */
    private String digest = "";

    private String fileBased = "";
    private int failures;
    private Instant lastFailure = Instant.EPOCH;
    private @Nullable Unusable unusable;

    /** Rejected content. It is remembered because loading it again would be expensive and fail the same way. */
    private record Unusable(String revision, RegistryException rejection) {}

    CatalogImagePuller(
            CatalogOrigin.Image origin,
            Clock clock,
            CatalogSourceImageClient imageAccess,
            NodePullPrerequisites pullSupport) {
        this.clock = clock;
        this.imageAccess = imageAccess;
        this.pullSupport = pullSupport;
        this.pods = pullSupport.newCatalogPods();
        this.origin = origin;
        this.image = imageAccess.allowed(origin.image());
        this.resolvedByNode = origin.asPod() && imageAccess.allowsUnsigned(image);
        if (resolvedByNode) {
            podRequirement = RunAsPodReason.requested(image);
        }
    }

    ImageReference image() {
        return image;
    }

    List<ObjectKey> pullSecrets(CatalogSource source) {
        return imageAccess.pullSecrets(source);
    }

    /** Resolves the image again, with these versions of the pull secrets. */
    void check(CatalogSource source, String secretVersions, boolean poll) {
        secrets = secretVersions;
        pollDue |= poll;
        unusable = null;
        if (!resolvedByNode) {
            queryRegistry(source);
        }
    }

    String revision(CatalogSource source) {
        if ((podRequirement == null && digest.isEmpty())
                || untilRetry(source).filter(Duration::isZero).isPresent()) {
            queryRegistry(source);
        }
        if (podRequirement == null) {
            pollDue = false;
            return digest;
        }
        return serve(source, podRequirement);
    }

    CatalogLoadResult load(CatalogSource source, String revision, DiskSpool spool) {
        RunAsPodReason present = podRequirement;
        if (present != null || digest.isEmpty()) {
            Optional<CatalogLoadResult> served = withPodReason(present, () -> pods.read(source, revision, spool));
            if (served.isPresent()) {
                return served.get();
            }
            if (present != null && !present.isFallback()) {
                throw new CatalogPodStartingException();
            }
        }
        return pull(source, revision, spool);
    }

    /** The digest that an existing pod still serves. */
    Optional<String> served(CatalogSource source) {
        return pods.servedBefore(source);
    }

    /** Deletes the pods that are no longer needed, and returns whether any are still needed. */
    boolean keepsPods(CatalogSource source, String loaded) {
        if (podRequirement != null) {
            pods.deleteUnused(source, loaded);
            return true;
        }
        return (digest.isEmpty() || !digest.equals(loaded)) && served(source).isPresent();
    }

    Optional<Duration> untilNextCheck(CatalogSource source) {
        return Stream.concat(
                        untilRetry(source).stream(),
                        Stream.of(LOOK_AT_POD).filter(soon -> podRequirement != null && pods.isStarting(source)))
                .min(Duration::compareTo);
    }

    void describe(CatalogSource source, String loaded, CatalogSourceStatusBuilder status) {
        if (podRequirement != null) {
            status.add(List.of(podRequirement.condition(loaded)));
            pods.service(source).ifPresent(service -> status.service(service, CatalogPodRenderer.PORT));
        }
    }

    private void queryRegistry(CatalogSource source) {
        digest = "";
        try {
            String found = image.isPinned()
                    ? image.digest()
                    : imageAccess.withClient(
                            source.key(), (imageClient, credentials) -> imageClient.digest(image, credentials));
            podRequirement = found.equals(fileBased) ? null : inspect(source, image.pinned(found));
            digest = found;
        } catch (RegistryException e) {
            if (!fallBack(source, e)) {
                keepRunning(source);
                throw e;
            }
        }
    }

    private @Nullable RunAsPodReason inspect(CatalogSource source, ImageReference pinned) {
        if (origin.asPod()) {
            imageAccess.withClient(source.key(), (imageClient, credentials) -> imageClient.verify(pinned, credentials));
            return RunAsPodReason.requested(pinned);
        }
        if (imageAccess.withClient(
                source.key(),
                (imageClient, credentials) -> imageClient.needsServer(pinned, credentials, origin.catalogDir()))) {
            pullSupport.pulledDirectly(image);
            return new RunAsPodReason(
                    RunAsPodReason.Reason.NoFileBasedCatalog,
                    "the image is an SQLite index, or has no label for a file-based catalog and no"
                            + " spec.grpcPodConfig.extractContent.catalogDir",
                    pinned);
        }
        fileBased = pinned.digest();
        return null;
    }

    /** Layers may be on a different host than the manifest, so this too can fail where a node would succeed. */
    private CatalogLoadResult pull(CatalogSource source, String revision, DiskSpool spool) {
        if (unusable != null && unusable.revision.equals(revision)) {
            throw unusable.rejection;
        }
        try {
            CatalogLoadResult loaded = imageAccess.catalog(source, image.pinned(revision), origin.catalogDir(), spool);
            if (revision.equals(digest)) {
                pullSupport.pulledDirectly(image);
                failures = 0;
            }
            return loaded;
        } catch (RegistryException e) {
            if (e.getCause() instanceof InputException) {
                unusable = new Unusable(revision, e);
            }
            if (!revision.equals(digest) || !fallBack(source, e)) {
                throw e;
            }
            serve(source, requireNonNull(podRequirement));
            return withPodReason(podRequirement, () -> pods.read(source, revision, spool))
                    .orElseThrow(CatalogPodStartingException::new);
        }
    }

    /** A serving pod is kept, regardless of the registry's latest response to the manager. */
    private boolean fallBack(CatalogSource source, RegistryException failure) {
        boolean falling = podRequirement != null && podRequirement.isFallback();
        if (pullSupport.shouldTryNode(source, image, failure)
                || (falling && served(source).isPresent())) {
            podRequirement = new RunAsPodReason(
                    RunAsPodReason.Reason.DirectPullFailed, Objects.toString(failure.getMessage()), image);
            failures++;
            lastFailure = clock.instant();
            return true;
        }
        if (falling) {
            podRequirement = null;
        }
        return false;
    }

    /** Recreates the pod of the last digest even while the registry is down. */
    private void keepRunning(CatalogSource source) {
        try {
            if (podRequirement != null) {
                serve(source, podRequirement);
            }
        } catch (RegistryException toldOnceTheRegistryIsBack) {
            // Report the registry's failure instead, which probably caused this one.
        }
    }

    private String serve(CatalogSource source, RunAsPodReason present) {
        var podRequest = new CatalogPodManager.PodRequest(present.image(), origin.catalogDir(), secrets);
        return withPodReason(present, () -> {
            if (pollDue) {
                pods.poll(source, podRequest);
                pollDue = false;
            }
            return pods.serve(source, podRequest);
        });
    }

    private static <T> T withPodReason(@Nullable RunAsPodReason present, Supplier<T> work) {
        try {
            return work.get();
        } catch (RegistryException e) {
            throw present == null ? e : present.explain(e);
        }
    }

    /** The time until the manager retries a direct pull. */
    private Optional<Duration> untilRetry(CatalogSource source) {
        if (podRequirement == null || !podRequirement.isFallback()) {
            return Optional.empty();
        }
        Duration pause = (served(source).isPresent() ? RETRY_WHILE_SERVED : RETRY).delay(failures);
        Duration left = Duration.between(clock.instant(), lastFailure.plus(pause));
        return Optional.of(left.isNegative() ? Duration.ZERO : left);
    }
}
