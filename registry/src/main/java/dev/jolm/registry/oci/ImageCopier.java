package dev.jolm.registry.oci;

import com.google.common.util.concurrent.Striped;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InterruptChecks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Copies images byte for byte, with every platform and attachment, between registries and archives. Layers stream, and
 * only what the destination lacks is copied. Thread-safe. Every failure is a {@link RegistryException}.
 */
public final class ImageCopier implements AutoCloseable {
    private final ImageClient target;
    private final RegistryCredentials credentials;
    private final BlobCopier blobs;
    private final Map<String, CopyDestination> destinations = new ConcurrentHashMap<>();

    /** One image can have several names, and its attachments are rewritten under one tag. */
    private final Striped<Lock> writing = Striped.lock(256);

    /**
     * @param parallel the number of blobs to copy at once
     * @param deliveredEarlier by digest, a repository of the target with a blob that a source archive may leave out
     */
    public ImageCopier(
            ImageClient target,
            RegistryCredentials credentials,
            int parallel,
            Function<String, Optional<ImageReference>> deliveredEarlier) {
        this.target = target;
        this.credentials = credentials;
        this.blobs = new BlobCopier(
                target.archive(), digest -> deliveredEarlier.apply(digest).map(this::destination), parallel);
    }

    /**
     * Compares an image with the destination, and writes nothing. A tag is resolved once, here. If the destination's
     * tag names another image, that one is kept.
     *
     * @param to if it has a digest, the image gets a tag that is derived from that
     * @param leftOut the layers and configs not to copy, by digest
     */
    public ImageCopyPlan plan(ImageClient source, ImageReference from, ImageReference to, Predicate<String> leftOut) {
        return plan(source, from, to, leftOut, false);
    }

    /** For a tag that is meant to move, and an image that {@link #copyContent} makes available by digest. */
    public ImageCopyPlan planRelease(ImageClient source, ImageReference from, ImageReference to) {
        return plan(source, from, to, blob -> false, true);
    }

    /** Copies everything but the image's own tag. */
    public void copyContent(ImageCopyPlan plan) {
        CompletableFuture<?>[] transfers = plan.missingBlobs.values().stream()
                .map(blob -> blobs.start(blob, plan.destination))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(transfers).get();
        } catch (ExecutionException e) {
            throw DaemonThreads.failureOf(e);
        } catch (InterruptedException e) {
            throw InterruptChecks.cancellation(e);
        }
        write(plan, plan.writes);
    }

    public void tag(ImageCopyPlan plan) {
        write(plan, plan.tagging.stream().toList());
    }

    /** The size of the distinct blobs that these plans must move, and cannot mount. */
    public long bytesToCopy(Collection<ImageCopyPlan> plans) {
        Set<String> counted = new HashSet<>();
        return plans.stream()
                .flatMap(plan ->
                        plan.missingBlobs.values().stream().filter(blob -> blobs.needsTransfer(blob, plan.destination)))
                .map(ImageCopyPlan.Blob::descriptor)
                .filter(blob -> counted.add(blob.digest()))
                .mapToLong(OciDescriptor::size)
                .sum();
    }

    public long bytesCopied() {
        return blobs.bytes();
    }

    @Override
    public void close() {
        blobs.close();
    }

    private ImageCopyPlan plan(
            ImageClient source, ImageReference from, ImageReference to, Predicate<String> leftOut, boolean release) {
        RepositoryLoginFinder finder = source.repositories();
        ImageCopyPlanner planner;
        try {
            planner = finder.firstToSucceed(
                    from,
                    finder.toPull(from, credentials),
                    client -> new ImageCopyPlanner(
                            new CopySource(client, source.archive()),
                            client.digest(from.version()),
                            destination(to),
                            blobs,
                            leftOut));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return planner.plan(to.isPinned() ? ImageCopyPlanner.tagFor(to.digest()) : to.tag(), release);
    }

    private void write(ImageCopyPlan plan, List<Consumer<RepositoryClient>> writes) {
        Lock lock = writing.get(plan.digest());
        lock.lock();
        try {
            writes.forEach(plan.destination::run);
        } finally {
            lock.unlock();
        }
    }

    private CopyDestination destination(ImageReference image) {
        return destinations.computeIfAbsent(
                image.name(), name -> new CopyDestination(image, target.repositories(), credentials));
    }
}
