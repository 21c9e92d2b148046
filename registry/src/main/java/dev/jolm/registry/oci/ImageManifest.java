package dev.jolm.registry.oci;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The parts of one platform's image. */
record ImageManifest(OciDescriptor config, List<OciDescriptor> layers) {
    static final String OCI_MANIFEST = "application/vnd.oci.image.manifest.v1+json";
    static final String OCI_INDEX = "application/vnd.oci.image.index.v1+json";
    static final String ACCEPTED = String.join(
            ", ",
            OCI_MANIFEST,
            OCI_INDEX,
            "application/vnd.docker.distribution.manifest.v2+json",
            "application/vnd.docker.distribution.manifest.list.v2+json");

    private static final int MAX_INDEXES = 4;

    /**
     * Reads the manifest at a digest or, if that is an index, its best match.
     *
     * @param architecture in the format of {@code os.arch}
     */
    static ImageManifest find(String digest, Function<String, JsonNode> documents, String architecture) {
        JsonNode json = documents.apply(digest);
        for (int depth = 0; depth < MAX_INDEXES && json.has("manifests"); depth++) {
            json = documents.apply(choose(json.path("manifests"), architecture).digest());
        }
        if (json.path("schemaVersion").asInt() == 1) {
            throw obsolete();
        }
        if (!json.path("layers").isArray() || json.has("manifests")) {
            throw new RegistryException("its manifest is not that of an OCI or Docker image; check the image's name");
        }
        if (json.path("layers").size() > ImageSizeLimits.LAYERS) {
            throw new RegistryException(
                    "it has more than the limit of " + ImageSizeLimits.LAYERS + " layers; squash them");
        }
        return new ImageManifest(
                OciDescriptor.read(json.path("config")),
                Json.items(json.path("layers")).map(OciDescriptor::read).toList());
    }

    static RegistryException obsolete() {
        return new RegistryException("its manifest has Docker's obsolete schema 1; push it again with a current tool");
    }

    /** Catalogs and bundles are data, so any platform works if ours is missing. Attestations are skipped. */
    private static OciDescriptor choose(JsonNode manifests, String architecture) {
        String ours = Map.of("x86_64", "amd64", "aarch64", "arm64").getOrDefault(architecture, architecture);
        return Json.items(manifests)
                .filter(entry -> !platform(entry, "os").equals("unknown"))
                .min(comparing((JsonNode entry) -> !platform(entry, "os").equals("linux"))
                        .thenComparing(entry -> !platform(entry, "architecture").equals(ours))
                        .thenComparing(entry -> !platform(entry, "architecture").equals("amd64")))
                .map(OciDescriptor::read)
                .orElseThrow(() -> new RegistryException("its index lists no image; push the image again"));
    }

    private static String platform(JsonNode entry, String field) {
        return Json.text(entry.path("platform").path(field));
    }
}
