package dev.jolm.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.engine.resolve.GroupResolutionOutcome;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CatalogBenchmarksTest {
    @Test
    void theyMeasureAValidCatalogAndResolutionsThatSucceed() throws IOException {
        var benchmarks = new CatalogBenchmarks();
        benchmarks.catalog = "400";
        benchmarks.load();

        assertThat(benchmarks.read().packages()).hasSize(20);
        assertThat(benchmarks.resolveTwenty().groups())
                .hasSize(18)
                .allMatch(group -> group.outcome() instanceof GroupResolutionOutcome.Solved);
        benchmarks.close();
    }
}
