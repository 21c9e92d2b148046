package dev.jolm.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskSpoolTest {
    @Test
    void givesBackWhatManyThreadsPutIn() {
        try (DiskSpool spool = DiskSpool.temporary()) {
            List<Supplier<JsonNode>> stored = IntStream.range(0, 500)
                    .parallel()
                    .mapToObj(i -> spool.put(Json.object().put("text", "é".repeat(i)), JsonNode.class))
                    .toList();

            assertThat(stored.parallelStream()
                            .map(value -> value.get().path("text").asText().length()))
                    .containsExactlyElementsOf(IntStream.range(0, 500).boxed().toList());
        }
    }

    @Test
    void keepsEmptyValuesInManifests() {
        var details = new Bundle.Details(List.of(Yaml.object("{a: [], b: {}, c: '', d: null}")), null, List.of());
        try (DiskSpool spool = DiskSpool.temporary()) {
            assertThat(spool.put(details).get()).isEqualTo(details);
        }
    }

    @Test
    void survivesAnInterruptedReaderAndLeavesNoFile(@TempDir Path directory) {
        try (DiskSpool spool = DiskSpool.in(directory)) {
            Supplier<String> stored = spool.put("value", String.class);
            Thread.currentThread().interrupt();
            assertThat(stored.get()).isEqualTo("value");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(stored.get()).isEqualTo("value");
        }
        assertThat(directory).isEmptyDirectory();
    }
}
