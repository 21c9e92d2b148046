package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdInputStream;
import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Every object of a cluster on which upstream OLM installed three operators. For tests tagged {@code reference}. */
public final class UpstreamClusterFixture {
    private static final List<KubeObject> OBJECTS = read();

    private UpstreamClusterFixture() {}

    public static List<KubeObject> all() {
        return OBJECTS;
    }

    public static List<KubeObject> all(ApiType type) {
        return OBJECTS.stream().filter(object -> type.matches(object.gvk())).toList();
    }

    public static Optional<Resource> find(Gvk kind, ObjectKey key) {
        return OBJECTS.stream()
                .filter(object -> object.gvk().equals(kind) && object.key().equals(key))
                .<Resource>map(object -> object)
                .findFirst();
    }

    /** The CSVs, without the copied CSVs. */
    public static List<ClusterServiceVersion> operators() {
        return all(ClusterServiceVersion.TYPE).stream()
                .map(csv -> ClusterServiceVersion.of(csv.json()))
                .filter(csv -> !csv.isCopy())
                .toList();
    }

    public static OperatorGroup group(String namespace) {
        return all(OperatorGroup.TYPE).stream()
                .filter(group -> group.namespace().equals(namespace))
                .map(group -> OperatorGroup.of(group.json()))
                .findFirst()
                .orElseThrow();
    }

    private static List<KubeObject> read() {
        Path file = Path.of(
                requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "set JOLM_REFERENCE_DATA"),
                "reference",
                "upstream-state.jsonl.zst");
        try (InputStream in = new ZstdInputStream(Files.newInputStream(file))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> new KubeObject((ObjectNode) Json.parse(line)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
