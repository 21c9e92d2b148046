package dev.jolm.manager.source.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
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
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Copies of the bundles in use whose manifests are inline in a catalog, and so cannot be pulled again. A copy stays on
 * disk while the catalog has the bundle, and goes to a ConfigMap once it does not. Readers verify the digest.
 */
public final class InlineBundleArchive {
    /** On a ConfigMap, the CatalogSource that dropped its bundle. */
    static final String PRUNED_FROM = Labels.JOLM_PREFIX + "pruned-from";

    private static final String KEY = "manifests.json.gz";
    private static final int MAX_CONFIG_MAP_BYTES = 1_000_000;
    private static final int MAX_EXPANDED_BYTES = 128 << 20;

    private final KubeClient kube;
    private final Path directory;
    private final String namespace;

    /** @param namespace jolm's own, which tenants can neither read nor write */
    public InlineBundleArchive(KubeClient kube, Path directory, String namespace) {
        this.kube = kube;
        this.directory = directory;
        this.namespace = namespace;
    }

    ObjectKey configMapKey(BundleRef ref) {
        return new ObjectKey(namespace, name(ref));
    }

    /** The CatalogSource whose bundle a ConfigMap holds; empty for any other ConfigMap. */
    Optional<ObjectKey> catalogOf(Resource configMap) {
        return configMap
                .annotation(PRUNED_FROM)
                .filter(any -> configMap.namespace().equals(namespace))
                .map(ObjectKey::parse);
    }

    /** The copies of a bundle, read lazily: the one on disk, then the one in the cluster. A damaged one is skipped. */
    Stream<List<ObjectNode>> copies(BundleRef ref) {
        Supplier<Optional<byte[]>> inCluster = () -> kube.get(BuiltInTypes.CONFIG_MAP, configMapKey(ref))
                .map(found -> Base64.getDecoder().decode(found.text("/binaryData/" + KEY)));
        return Stream.of(() -> onDisk(ref), inCluster)
                .flatMap(copy -> copy.get().flatMap(InlineBundleArchive::expand).stream());
    }

    boolean isOnDisk(BundleRef ref) {
        return Files.exists(file(ref));
    }

    void writeToDisk(BundleRef ref, BundleManifests manifests) throws IOException {
        Path draft = Files.createTempFile(Files.createDirectories(folder(ref.catalogKey())), "draft", "");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(draft))) {
            Json.MAPPER.writeValue(out, manifests.objects());
        }
        Files.move(draft, file(ref), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes a catalog's other copies from the disk. */
    void retainOnDisk(ObjectKey catalog, Set<BundleRef> refs) throws IOException {
        Set<Path> kept = refs.stream().map(this::file).collect(Collectors.toSet());
        try (Stream<Path> files = Files.list(folder(catalog))) {
            for (Path file : files.filter(one -> !kept.contains(one)).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (NoSuchFileException none) {
            // Most catalogs have only images.
        }
    }

    /** Empty if there is no copy on disk, or it is too large for a ConfigMap. */
    Optional<ObjectNode> configMap(BundleRef ref) {
        return onDisk(ref)
                .filter(content -> content.length <= MAX_CONFIG_MAP_BYTES)
                .map(content -> {
                    ObjectNode configMap = Labels.managed(BuiltInTypes.CONFIG_MAP.newObject(namespace, name(ref)));
                    configMap.withObject("/metadata/annotations").put(PRUNED_FROM, ref.catalog());
                    configMap
                            .put("immutable", true)
                            .putObject("binaryData")
                            .put(KEY, Base64.getEncoder().encodeToString(content));
                    return configMap;
                });
    }

    private Optional<byte[]> onDisk(BundleRef ref) {
        try {
            return Optional.of(Files.readAllBytes(file(ref)));
        } catch (IOException missing) {
            return Optional.empty();
        }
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

    private Path file(BundleRef ref) {
        return folder(ref.catalogKey()).resolve(name(ref));
    }

    private Path folder(ObjectKey catalog) {
        return directory.resolve(Hashes.sha256(catalog.toString()));
    }

    private static String name(BundleRef ref) {
        return "jolm-bundle-"
                + Hashes.sha256(ref.catalog() + " " + ref.digest()).substring(0, 40);
    }
}
