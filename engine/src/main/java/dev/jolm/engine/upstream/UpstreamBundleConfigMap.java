package dev.jolm.engine.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.engine.plan.BundleRef;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * The ConfigMap into which upstream OLM unpacks a bundle image. Anyone who can write ConfigMaps could forge one, so it
 * is read only for bundles that upstream planned or installed, and its content is pinned by digest from then on.
 */
public final class UpstreamBundleConfigMap {
    private static final String DIGEST_PREFIX = "unpacked-sha256:";
    private static final int NAME_LENGTH = 63;
    private static final int MAX_BYTES = 40 << 20;

    private static final Pattern MANIFEST_NAME = Pattern.compile("(?i).*\\.(ya?ml|json)");

    private UpstreamBundleConfigMap() {}

    /** The ConfigMap in which upstream OLM stores the manifests of a catalog's bundle image. */
    public static ObjectKey key(ObjectKey catalog, String image) {
        return new ObjectKey(catalog.namespace(), Hashes.sha256(image).substring(0, NAME_LENGTH));
    }

    /** Whether a reference pins the content of such a ConfigMap instead of an image. */
    public static boolean isPinnedBy(BundleRef ref) {
        return ref.digest().startsWith(DIGEST_PREFIX);
    }

    /** Ignores file names, which upstream OLM changes, so that the ConfigMap and the image have the same digest. */
    public static String digest(BundleManifests manifests) {
        return DIGEST_PREFIX
                + Hashes.sha256(manifests.objects().stream()
                        .map(Json::canonical)
                        .sorted()
                        .collect(joining("\n")));
    }

    /** @throws InputException if the ConfigMap does not contain a bundle */
    public static BundleManifests read(Resource configMap) {
        try (ParseMemoryScope scope = ParseMemoryScope.join()) {
            return parse(configMap);
        }
    }

    private static BundleManifests parse(Resource configMap) {
        List<DocumentField> documents = new ArrayList<>();
        var budget = new ParseMemoryLimiter("a bundle");
        files(configMap)
                .forEach((name, content) -> documents(content, configMap.describe() + ", key " + name, budget).stream()
                        .map(DocumentField::of)
                        .flatMap(BundleManifestReader::flatten)
                        .filter(BundleManifestReader::isManifest)
                        .forEach(documents::add));
        return BundleManifestReader.manifests(documents, configMap.describe());
    }

    private static List<YamlDocument> documents(byte[] content, String name, ParseMemoryLimiter budget) {
        try {
            return Yaml.read(content, name, budget);
        } catch (InputException e) {
            if (MANIFEST_NAME.matcher(name).matches()) {
                throw e;
            }
            return List.of();
        }
    }

    private static Map<String, byte[]> files(Resource configMap) {
        Map<String, byte[]> files = new TreeMap<>();
        if (configMap.annotation("olm.contentEncoding").isEmpty()) {
            Json.textMap(configMap.json().path("data")).forEach((name, text) -> files.put(name, text.getBytes(UTF_8)));
            return files;
        }
        int room = MAX_BYTES;
        for (var file : Json.textMap(configMap.json().path("binaryData")).entrySet()) {
            byte[] content = inflate(file.getValue(), room, configMap.describe() + ", key " + file.getKey());
            room -= content.length;
            files.put(file.getKey(), content);
        }
        return files;
    }

    /** The value is base64-encoded gzip, which the API encodes in base64 again. */
    private static byte[] inflate(String value, int room, String name) {
        Base64.Decoder base64 = Base64.getMimeDecoder();
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(base64.decode(base64.decode(value))))) {
            byte[] content = MemoryAccount.readUpTo(in, room + 1);
            if (content.length > room) {
                throw new InputException(name + " makes the bundle larger than " + (MAX_BYTES >> 20) + " MiB");
            }
            return content;
        } catch (IOException | IllegalArgumentException e) {
            throw new InputException(name + " is not base64-encoded gzip", e);
        }
    }
}
