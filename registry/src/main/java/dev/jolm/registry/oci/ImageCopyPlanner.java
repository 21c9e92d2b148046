package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Walks one image, its platforms and their attachments, and compares each part with the destination. */
final class ImageCopyPlanner {
    /** Bounds on what a hostile source can make up. */
    private static final int MAX_DEPTH = 8;

    private static final int MAX_MANIFESTS = 5000;

    private final CopySource source;
    private final CopyDestination destination;
    private final BlobCopier blobs;
    private final Predicate<String> leftOut;
    private final ImageCopyPlan plan;
    private final Set<String> visited = new HashSet<>();

    /** @param leftOut the blobs of the image itself that are not to be copied, by digest */
    ImageCopyPlanner(
            CopySource source,
            String digest,
            CopyDestination destination,
            BlobCopier blobs,
            Predicate<String> leftOut) {
        this.source = source;
        this.destination = destination;
        this.blobs = blobs;
        this.leftOut = leftOut;
        this.plan = new ImageCopyPlan(digest, destination);
    }

    /** Registries collect manifests that have no tag. cosign's own tags begin with the algorithm. */
    static String tagFor(String digest) {
        return "digest-" + digest.substring(digest.indexOf(':') + 1).substring(0, 64);
    }

    /** @param byDigestFirst whether the image must be there before it is tagged, even if it has no attachments */
    ImageCopyPlan plan(String tag, boolean byDigestFirst) {
        Optional<ManifestDocument> tagged = destination.call(client -> client.findManifest(tag));
        Optional<ManifestDocument> same =
                tagged.filter(manifest -> manifest.descriptor().digest().equals(plan.digest()));
        Optional<ManifestDocument> held = same.or(() -> held(plan.digest()));
        ManifestDocument image = held.orElseGet(() -> read(plan.digest()));
        visited.add(plan.digest());
        addParts(image, held.isPresent(), 0, leftOut);
        int position = plan.writes.size();
        addAttachments(plan.digest(), 0);
        if (held.isEmpty() && (byDigestFirst || plan.writes.size() > position)) {
            plan.writes.add(position, put(plan.digest(), image));
        }
        if (same.isEmpty()) {
            plan.tagging = Optional.of(put(tag, image));
            tagged.filter(unused -> !byDigestFirst).ifPresent(old -> keep(tag, old));
        }
        return plan;
    }

    /** A cluster may have installed the old image, and refer to it by digest. */
    private void keep(String tag, ManifestDocument old) {
        String digest = old.descriptor().digest();
        plan.writes.add(put(tagFor(digest), old));
        plan.warnings.add("the tag " + tag + " now names another image than at the destination, where the earlier one, "
                + digest + ", stays available by digest");
    }

    private void add(String digest, int depth, Predicate<String> omitted, Supplier<ManifestDocument> reader) {
        if (!visited.add(digest)) {
            return;
        }
        if (depth > MAX_DEPTH || visited.size() > MAX_MANIFESTS) {
            throw new RegistryException("its manifests and attachments exceed the limit of " + MAX_MANIFESTS
                    + ", or of " + MAX_DEPTH + " levels; check the image");
        }
        // Registries count the manifests that they serve against a rate limit, so the source is asked last.
        Optional<ManifestDocument> held = held(digest);
        ManifestDocument manifest = held.orElseGet(reader);
        addParts(manifest, held.isPresent(), depth, omitted);
        if (held.isEmpty()) {
            plan.writes.add(put(digest, manifest));
        }
        addAttachments(digest, depth);
    }

    private void addParts(ManifestDocument manifest, boolean held, int depth, Predicate<String> omitted) {
        JsonNode json = manifest.json();
        if (json.path("schemaVersion").asInt() == 1) {
            throw ImageManifest.obsolete();
        }
        if (json.has("manifests") == json.has("config")) {
            throw new RegistryException(
                    manifest.descriptor().digest() + " is not an OCI or Docker manifest; check the image's name");
        }
        for (JsonNode entry : json.path("manifests")) {
            String child = OciDescriptor.read(entry).digest();
            add(child, depth + 1, omitted, () -> read(child));
        }
        Stream.concat(Stream.ofNullable(json.get("config")), Json.items(json.path("layers")))
                .forEach(entry -> addBlob(entry, held, omitted));
    }

    private void addBlob(JsonNode entry, boolean manifestHeld, Predicate<String> omitted) {
        OciDescriptor blob = OciDescriptor.read(entry);
        if (!entry.path("urls").isEmpty() && blob.mediaType().matches(".*\\.(foreign|nondistributable)\\..*")) {
            plan.warnings.add("its layer " + blob.digest() + " is not distributable, so nodes fetch it from "
                    + UntrustedTextFormatter.shorten(Json.text(entry.at("/urls/0")), 200));
            return;
        }
        plan.blobs.add(blob.digest());
        if (!omitted.test(blob.digest()) && !blobs.isPresent(blob, destination, manifestHeld)) {
            plan.missingBlobs.put(blob.digest(), new ImageCopyPlan.Blob(blob, blobs.sourceOf(blob, source)));
        }
    }

    private void addAttachments(String subject, int depth) {
        var attached = new ImageAttachments(source.repository(), subject);
        attached.cosignTags().forEach((tag, manifest) -> {
            plan.attachments++;
            add(manifest.descriptor().digest(), depth + 1, blob -> false, () -> manifest);
            addCosignTag(tag, manifest);
        });
        Supplier<Set<String>> listed =
                Suppliers.memoize(() -> destination.call(client -> new ImageAttachments(client, subject)
                        .referrers().stream()
                                .map(referrer -> referrer.descriptor().digest())
                                .collect(toSet())));
        for (ImageAttachments.Referrer referrer : attached.referrers()) {
            String digest = referrer.descriptor().digest();
            Optional<ManifestDocument> found = source.repository().findManifest(digest);
            if (found.isEmpty()) {
                plan.warnings.add("its referrer " + digest + " is listed, but has been deleted");
            } else if (Json.text(found.get().json().at("/subject/digest")).equals(subject)) {
                // Otherwise the fallback tag is not a list of referrers. Some tools give that tag to the image itself.
                plan.attachments++;
                add(digest, depth + 1, blob -> false, found::get);
                if (!listed.get().contains(digest)) {
                    plan.writes.add(client -> new ImageAttachments(client, subject).addReferrer(found.get()));
                }
            }
        }
    }

    /** Each signature or attestation is a layer. Those that were added at the destination are kept. */
    private void addCosignTag(String tag, ManifestDocument manifest) {
        Optional<ManifestDocument> held = destination.call(client -> client.findManifest(tag));
        List<JsonNode> ours = layers(manifest);
        List<JsonNode> theirs = held.map(ImageCopyPlanner::layers).orElse(List.of());
        if (held.isPresent() && theirs.containsAll(ours)) {
            return;
        }
        if (tag.endsWith(".sbom") || ours.containsAll(theirs)) {
            plan.writes.add(put(tag, manifest));
            return;
        }
        ObjectNode merged = Json.shallowCopy(manifest.json());
        merged.putArray("layers")
                .addAll(Stream.concat(ours.stream(), theirs.stream()).distinct().toList());
        String type = manifest.descriptor().mediaType();
        plan.writes.add(
                client -> client.putManifest(tag, type, merged.toString().getBytes(UTF_8)));
    }

    private static List<JsonNode> layers(ManifestDocument manifest) {
        return Json.items(manifest.json().path("layers")).toList();
    }

    private Optional<ManifestDocument> held(String digest) {
        return destination.call(client -> client.findManifest(digest));
    }

    private ManifestDocument read(String digest) {
        return source.repository()
                .findManifest(digest)
                .orElseThrow(() -> new RegistryException(
                        "its manifest " + digest + " is missing from the registry; push the image again"));
    }

    /** Keeps only the bytes, because a large copy holds thousands of manifests. */
    private static Consumer<RepositoryClient> put(String version, ManifestDocument manifest) {
        String type = manifest.descriptor().mediaType();
        byte[] content = manifest.content();
        return client -> client.putManifest(version, type, content);
    }
}
