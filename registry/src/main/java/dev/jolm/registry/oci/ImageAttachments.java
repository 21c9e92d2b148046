package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What a repository holds about one image: signatures, attestations and SBOMs. They are either OCI referrers, or under
 * tags that cosign derives from the image's digest.
 */
final class ImageAttachments {
    static final String SIGNATURE_SUFFIX = ".sig";

    private static final List<String> COSIGN_SUFFIXES = List.of(SIGNATURE_SUFFIX, ".att", ".sbom");

    /** The distribution specification cuts a longer digest to this length in the fallback tag. */
    private static final int TAG_DIGITS = 64;

    /**
     * A manifest whose {@code subject} is the image.
     *
     * @param artifactType as listed. It is only a hint, because cosign lists its bundles under the type of their config
     */
    record Referrer(OciDescriptor descriptor, String artifactType) {}

    private final RepositoryClient repository;
    private final String digest;

    ImageAttachments(RepositoryClient repository, String digest) {
        this.repository = repository;
        this.digest = digest;
    }

    /**
     * From the referrers API and the fallback tag. A registry that has the API can also have the tag, from before its
     * upgrade or from a tool that copies tags.
     */
    List<Referrer> referrers() {
        List<JsonNode> entries = new ArrayList<>(repository.referrers(digest).orElse(List.of()));
        entries.addAll(fallbackEntries());
        Map<String, Referrer> byDigest = new LinkedHashMap<>();
        for (JsonNode entry : entries) {
            OciDescriptor descriptor = OciDescriptor.read(entry);
            byDigest.putIfAbsent(descriptor.digest(), new Referrer(descriptor, Json.text(entry.path("artifactType"))));
        }
        if (byDigest.size() > ImageSizeLimits.REFERRERS) {
            throw ImageSizeLimits.tooManyReferrers();
        }
        return List.copyOf(byDigest.values());
    }

    /** The manifests under those of cosign's tags that exist, by tag. */
    Map<String, ManifestDocument> cosignTags() {
        Map<String, ManifestDocument> found = new LinkedHashMap<>();
        for (String suffix : COSIGN_SUFFIXES) {
            repository.findManifest(cosignTag(suffix)).ifPresent(manifest -> found.put(cosignTag(suffix), manifest));
        }
        return found;
    }

    String cosignTag(String suffix) {
        return fallbackTag() + suffix;
    }

    /**
     * Pushes a manifest whose {@code subject} is the image, and adds it to the fallback tag unless the referrers API
     * lists it. Its blobs must exist. Calls for one image must not overlap, because each rewrites that tag.
     */
    void addReferrer(ManifestDocument manifest) {
        OciDescriptor descriptor = manifest.descriptor();
        repository.putManifest(descriptor.digest(), descriptor.mediaType(), manifest.content());
        Predicate<JsonNode> same = entry -> Json.text(entry.path("digest")).equals(descriptor.digest());
        if (repository.referrers(digest).orElse(List.of()).stream().anyMatch(same)) {
            return;
        }
        List<JsonNode> entries = fallbackEntries();
        if (entries.stream().noneMatch(same)) {
            ObjectNode index = Json.object().put("schemaVersion", 2).put("mediaType", ImageManifest.OCI_INDEX);
            index.putArray("manifests").addAll(entries).add(entry(manifest));
            repository.putManifest(
                    fallbackTag(), ImageManifest.OCI_INDEX, index.toString().getBytes(UTF_8));
        }
    }

    private static ObjectNode entry(ManifestDocument manifest) {
        JsonNode json = manifest.json();
        ObjectNode entry = Json.tree(manifest.descriptor(), ObjectNode.class);
        String type = Json.text(json.has("artifactType") ? json.path("artifactType") : json.at("/config/mediaType"));
        if (!type.isEmpty()) {
            entry.put("artifactType", type);
        }
        return json.has("annotations") ? entry.set("annotations", json.path("annotations")) : entry;
    }

    private List<JsonNode> fallbackEntries() {
        return repository.findManifest(fallbackTag()).stream()
                .flatMap(index -> Json.items(index.json().path("manifests")))
                .toList();
    }

    private String fallbackTag() {
        return digest.substring(0, digest.indexOf(':') + 1 + TAG_DIGITS).replace(':', '-');
    }
}
