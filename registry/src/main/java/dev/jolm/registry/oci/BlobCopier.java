package dev.jolm.registry.oci;

import dev.jolm.api.DaemonThreads;
import dev.jolm.registry.RegistryException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Stream;

/** Copies each blob at most once, and mounts it into every other repository that needs it. Thread-safe. */
final class BlobCopier implements AutoCloseable {
    private static final int UPLOAD_ATTEMPTS = 3;

    private final Optional<OciLayout> archive;
    private final Function<String, Optional<CopyDestination>> deliveredEarlier;
    private final ExecutorService transfers;

    /** By digest, a repository of the destination that has the blob. */
    private final Map<String, ImageReference> holders = new ConcurrentHashMap<>();

    /** By {@link #key}. */
    private final Map<String, Boolean> present = new ConcurrentHashMap<>();

    /** By {@link #key}. Guarded by this, like {@link #latest}. */
    private final Map<String, CompletableFuture<Boolean>> started = new HashMap<>();

    /** By digest. Copies of one blob take turns, so that all but the first can be mounts. */
    private final Map<String, CompletableFuture<Boolean>> latest = new HashMap<>();

    private final Set<Path> downloads = ConcurrentHashMap.newKeySet();
    private final LongAdder bytes = new LongAdder();

    /**
     * @param archive the destination, if it is not a registry
     * @param deliveredEarlier where an earlier archive put a blob that the source leaves out, by digest
     */
    BlobCopier(
            Optional<OciLayout> archive, Function<String, Optional<CopyDestination>> deliveredEarlier, int parallel) {
        this.archive = archive;
        this.deliveredEarlier = deliveredEarlier;
        this.transfers = Executors.newFixedThreadPool(parallel, DaemonThreads.named("blob"));
    }

    /** A registry accepts a manifest only after its blobs, but files in an archive can be lost later. */
    boolean isPresent(OciDescriptor blob, CopyDestination destination, boolean manifestPresent) {
        String key = key(blob, destination);
        Boolean found = (manifestPresent && archive.isEmpty()) ? Boolean.TRUE : present.get(key);
        if (found == null) {
            found = destination.call(client -> client.hasBlob(blob));
        }
        present.put(key, found);
        if (found) {
            holders.putIfAbsent(blob.digest(), destination.repository());
        }
        return found;
    }

    /** The image's own source, unless that is an archive which leaves the blob out. */
    CopySource sourceOf(OciDescriptor blob, CopySource source) {
        Optional<OciLayout> lacking = source.archive().filter(layout -> !layout.hasFile(blob.digest()));
        if (lacking.isEmpty()) {
            return source;
        }
        CopyDestination earlier = deliveredEarlier
                .apply(blob.digest())
                .orElseThrow(() -> lacking.get().damaged(blob.digest()));
        if (!isPresent(blob, earlier, false)) {
            throw new RegistryException("the archive leaves out its layer " + blob.digest()
                    + " because of --since, but the destination does not have it; mirror the earlier archives first");
        }
        return earlier.asSource(blob);
    }

    /** Whether a copy will have to move the blob's content, as far as is known. */
    boolean needsTransfer(ImageCopyPlan.Blob blob, CopyDestination destination) {
        return mountSource(blob, destination).isEmpty();
    }

    synchronized CompletableFuture<Boolean> start(ImageCopyPlan.Blob blob, CopyDestination destination) {
        String digest = blob.descriptor().digest();
        CompletableFuture<Boolean> running = started.get(key(blob.descriptor(), destination));
        if (running == null || running.isCompletedExceptionally()) {
            running = latest.getOrDefault(digest, CompletableFuture.completedFuture(true))
                    .handleAsync((result, failure) -> copy(blob, destination), transfers);
            started.put(key(blob.descriptor(), destination), running);
            latest.put(digest, running);
        }
        return running;
    }

    /** The bytes that have been moved so far. */
    long bytes() {
        return bytes.sum()
                + downloads.stream().mapToLong(file -> file.toFile().length()).sum();
    }

    @Override
    public void close() {
        transfers.shutdownNow();
    }

    private boolean copy(ImageCopyPlan.Blob blob, CopyDestination destination) {
        if (archive.isPresent()) {
            download(blob, archive.get());
        } else {
            destination.run(client -> upload(blob, client, mountSource(blob, destination)));
        }
        holders.put(blob.descriptor().digest(), destination.repository());
        return true;
    }

    private Optional<ImageReference> mountSource(ImageCopyPlan.Blob blob, CopyDestination destination) {
        Stream<ImageReference> original = blob.source().archive().isPresent()
                ? Stream.empty()
                : Stream.of(blob.source().repository().location());
        return Stream.concat(Stream.ofNullable(holders.get(blob.descriptor().digest())), original)
                .filter(holder -> archive.isEmpty()
                        && holder.registry().equals(destination.repository().registry()))
                .findFirst();
    }

    private void download(ImageCopyPlan.Blob blob, OciLayout layout) {
        try {
            Path file = layout.partial(blob.descriptor().digest());
            downloads.add(file);
            try {
                blob.source().download(blob.descriptor(), file);
            } finally {
                downloads.remove(file);
            }
            layout.adopt(blob.descriptor().digest(), file);
            bytes.add(blob.descriptor().size());
        } catch (IOException e) {
            throw new RegistryException(layout.diskError(e), e);
        }
    }

    /** An upload that broke off cannot be repeated at the same location, so a new one is started. */
    private void upload(ImageCopyPlan.Blob blob, RepositoryClient client, Optional<ImageReference> mountFrom) {
        for (int attempt = 1; ; attempt++) {
            Optional<URI> location = client.mountOrStartUpload(blob.descriptor(), mountFrom);
            if (location.isEmpty()) {
                return;
            }
            var content = new StreamedBlob(blob);
            try {
                client.finishUpload(location.get(), blob.descriptor(), content);
                return;
            } catch (RegistryException e) {
                bytes.add(-content.sent.get());
                if (e instanceof CopySource.Failure || content.attempts.get() < 2 || attempt == UPLOAD_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** An archive has one copy of a blob for all its repositories. */
    private String key(OciDescriptor blob, CopyDestination destination) {
        return (archive.isPresent() ? "" : destination.repository().name()) + "@" + blob.digest();
    }

    /** Reads the source while the request is being sent. */
    private final class StreamedBlob implements RequestContent {
        private final ImageCopyPlan.Blob blob;
        private final AtomicInteger attempts = new AtomicInteger();
        private final AtomicLong sent = new AtomicLong();

        StreamedBlob(ImageCopyPlan.Blob blob) {
            this.blob = blob;
        }

        @Override
        public long size() {
            return blob.descriptor().size();
        }

        @Override
        public void writeTo(OutputStream out) throws IOException {
            attempts.incrementAndGet();
            bytes.add(-sent.getAndSet(0));
            blob.source().stream(blob.descriptor(), new FilterOutputStream(out) {
                @Override
                public void write(byte[] chunk, int offset, int count) throws IOException {
                    out.write(chunk, offset, count);
                    sent.addAndGet(count);
                    bytes.add(count);
                }
            });
        }
    }
}
