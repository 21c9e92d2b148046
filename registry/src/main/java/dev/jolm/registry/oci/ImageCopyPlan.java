package dev.jolm.registry.oci;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What the destination lacks of one image, with its platforms and attachments. */
public final class ImageCopyPlan {
    /** A blob and where to read it. */
    record Blob(OciDescriptor descriptor, CopySource source) {}

    final CopyDestination destination;

    /** By digest. */
    final Map<String, Blob> missingBlobs = new LinkedHashMap<>();

    /** The manifests to push once the blobs are there, in order. */
    final List<Consumer<RepositoryClient>> writes = new ArrayList<>();

    /** Follows the writes, so that nobody finds the image by its tag before its signatures are there. */
    Optional<Consumer<RepositoryClient>> tagging = Optional.empty();

    final Set<String> blobs = new HashSet<>();
    final List<String> warnings = new ArrayList<>();
    int attachments;

    private final String digest;

    ImageCopyPlan(String digest, CopyDestination destination) {
        this.digest = digest;
        this.destination = destination;
    }

    public String digest() {
        return digest;
    }

    public boolean isEmpty() {
        return missingBlobs.isEmpty() && writes.isEmpty() && tagging.isEmpty();
    }

    /** The digests of all its blobs, whether the destination has them or not. */
    public Set<String> blobs() {
        return Collections.unmodifiableSet(blobs);
    }

    /** The number of its signatures, attestations, SBOMs and other referrers. */
    public int attachments() {
        return attachments;
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
