package dev.jolm.engine.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.ParseMemoryLimit;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.Manifests;
import dev.jolm.catalog.bundle.ManifestReader;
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
 * The ConfigMap into which upstream unpacks a bundle image. Whoever may write ConfigMaps could plant one, so it is read
 * only for what upstream itself planned or installed, and its content is pinned from then on.
 */
public final class UnpackedBundle {
    private static final String DIGEST_PREFIX = "unpacked-sha256:";
    private static final int NAME_LENGTH = 63;
    private static final int MAX_BYTES = 40 << 20;
    private static final Pattern MANIFEST_NAME = Pattern.compile("(?i).*\\.(ya?ml|json)");

    private UnpackedBundle() {}

    /** Where upstream puts the manifests of a catalog's bundle image. */
    public static ObjectKey key(ObjectKey catalog, String image) {
        return new ObjectKey(catalog.namespace(), Hashes.sha256(image).substring(0, NAME_LENGTH));
    }

    /** Whether a reference pins the content of such a ConfigMap, and not an image. */
    public static boolean isPinnedBy(BundleRef ref) {
        return ref.digest().startsWith(DIGEST_PREFIX);
    }

    /** Does not depend on the names of files, which upstream changes, so the image gives the same. */
    public static String digest(Manifests manifests) {
        return DIGEST_PREFIX
                + Hashes.sha256(manifests.objects().stream()
                        .map(Json::canonical)
                        .sorted()
                        .collect(joining("\n")));
    }

    /** Throws {@link InputException} unless it holds a bundle. */
    public static Manifests read(Resource configMap) {
        List<DocumentField> documents = new ArrayList<>();
        var budget = new ParseMemoryLimit("a bundle");
        files(configMap)
                .forEach((name, content) -> documents(content, configMap.describe() + ", key " + name, budget).stream()
                        .map(DocumentField::of)
                        .flatMap(ManifestReader::flatten)
                        .filter(ManifestReader::isManifest)
                        .forEach(documents::add));
        return ManifestReader.manifests(documents, configMap.describe());
    }

    private static List<YamlDocument> documents(byte[] content, String name, ParseMemoryLimit budget) {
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

    /** The value is the base 64 of a gzip, which the API puts in base 64 once more. */
    private static byte[] inflate(String value, int room, String name) {
        Base64.Decoder base64 = Base64.getMimeDecoder();
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(base64.decode(base64.decode(value))))) {
            byte[] content = in.readNBytes(room + 1);
            if (content.length > room) {
                throw new InputException(name + " takes the bundle past " + (MAX_BYTES >> 20) + " MiB");
            }
            return content;
        } catch (IOException | IllegalArgumentException e) {
            throw new InputException(name + " is not gzip in base 64", e);
        }
    }
}
