package dev.jolm.manager.source.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.kube.KubeClient;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Copies of the bundles whose manifests are inline in a catalog, and so cannot be pulled again. A copy is one gzip
 * stream, split over as many ConfigMaps as it needs. Readers verify the digest.
 */
public final class InlineBundleArchive {
    private static final String DIGEST = Labels.JOLM_PREFIX + "bundle-digest";

    /** On each part but the last. */
    private static final String CONTINUED = Labels.JOLM_PREFIX + "continued";

    private static final String KEY = "manifests.json.gz";
    private static final int PART_BYTES = 1_000_000;
    private static final int MAX_PARTS = 64;
    private static final int MAX_EXPANDED_BYTES = 128 << 20;

    private final KubeClient kube;
    private final String ownNamespace;
    private final Predicate<ObjectKey> isScoped;

    /**
     * @param ownNamespace jolm's, which tenants can neither read nor write
     * @param isScoped whether a catalog is a tenant's, whose bundles count against that tenant's quota
     */
    public InlineBundleArchive(KubeClient kube, String ownNamespace, Predicate<ObjectKey> isScoped) {
        this.kube = kube;
        this.ownNamespace = ownNamespace;
        this.isScoped = isScoped;
    }

    String namespaceOf(BundleRef ref) {
        return isScoped.test(ref.catalogKey()) ? ref.catalogKey().namespace() : ownNamespace;
    }

    /** The digest of the bundle that a ConfigMap holds part of; empty for any other ConfigMap. */
    static Optional<String> digestOf(Resource configMap) {
        return configMap.annotation(DIGEST);
    }

    /** @param configMaps needs to return only metadata */
    boolean isComplete(BundleRef ref, Function<ObjectKey, Optional<KubeObject>> configMaps) {
        return forEachPart(ref, configMaps, part -> true);
    }

    /** Empty if the copy is missing or damaged. */
    Optional<List<ObjectNode>> read(BundleRef ref) {
        var content = new ByteArrayOutputStream();
        boolean complete = forEachPart(ref, key -> kube.get(BuiltInTypes.CONFIG_MAP, key), part -> {
            byte[] bytes = Base64.getDecoder().decode(part.text("/binaryData/" + KEY));
            content.writeBytes(bytes);
            return bytes.length > 0;
        });
        return complete ? expand(content.toByteArray()) : Optional.empty();
    }

    List<ObjectNode> configMaps(BundleRef ref, BundleManifests manifests) {
        byte[] content = compress(manifests);
        int parts = (content.length + PART_BYTES - 1) / PART_BYTES;
        return IntStream.range(0, parts)
                .mapToObj(part -> {
                    ObjectKey key = key(ref, part);
                    ObjectNode configMap =
                            Labels.managed(BuiltInTypes.CONFIG_MAP.newObject(key.namespace(), key.name()));
                    ObjectNode annotations =
                            configMap.withObject("/metadata/annotations").put(DIGEST, ref.digest());
                    if (part < parts - 1) {
                        annotations.put(CONTINUED, "true");
                    }
                    byte[] bytes = Arrays.copyOfRange(
                            content, part * PART_BYTES, Math.min(content.length, (part + 1) * PART_BYTES));
                    configMap
                            .putObject("binaryData")
                            .put(KEY, Base64.getEncoder().encodeToString(bytes));
                    return configMap;
                })
                .toList();
    }

    /** Returns whether every part exists and was accepted. */
    private boolean forEachPart(
            BundleRef ref, Function<ObjectKey, Optional<KubeObject>> configMaps, Predicate<KubeObject> accept) {
        for (int number = 0; number < MAX_PARTS; number++) {
            Optional<KubeObject> part = configMaps.apply(key(ref, number)).filter(accept);
            if (part.isEmpty() || part.get().annotation(CONTINUED).isEmpty()) {
                return part.isPresent();
            }
        }
        return false;
    }

    private static byte[] compress(BundleManifests manifests) {
        var content = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(content)) {
            Json.MAPPER.writeValue(out, manifests.objects());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return content.toByteArray();
    }

    private static Optional<List<ObjectNode>> expand(byte[] content) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(content))) {
            String text = TextFileReader.decode(in.readNBytes(MAX_EXPANDED_BYTES));
            return Optional.of(Json.items(Yaml.json(text, KEY, new ParseMemoryLimiter("a bundle")))
                    .map(Json::shallowCopy)
                    .toList());
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }

    /** The catalog is part of the name, so that a copy from one catalog never passes for another's. */
    private ObjectKey key(BundleRef ref, int part) {
        String hash = Hashes.sha256(ref.catalog() + " " + ref.digest()).substring(0, 40);
        return new ObjectKey(namespaceOf(ref), "jolm-bundle-" + hash + (part == 0 ? "" : "-" + part));
    }
}
