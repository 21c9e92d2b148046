package dev.jolm.manager.v0.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.manager.testing.ManagerExtension;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** No sequence of changes loses a stored value, unless its loss was approved. Seeds run side by side, as they mostly wait. */
@ExtendWith(ManagerExtension.class)
class RandomCrdHistoriesIT {
    private static final long FIRST_SEED = Long.getLong("crd.firstSeed", 1);
    private static final int SEEDS = Integer.getInteger("crd.seeds", 8);

    @Test
    void noStoredValueIsLost() {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        List<CompletableFuture<List<String>>> runs = LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
                .mapToObj(seed -> CompletableFuture.supplyAsync(
                        () -> {
                            var history = new RandomCrdHistory(seed);
                            history.run();
                            return history.log;
                        },
                        threads))
                .toList();
        threads.shutdown();

        List<String> outcomes = new ArrayList<>();
        SoftAssertions.assertSoftly(softly -> {
            for (int i = 0; i < runs.size(); i++) {
                CompletableFuture<List<String>> run = runs.get(i);
                softly.assertThatCode(() -> outcomes.addAll(run.join()))
                        .as("seed %d", FIRST_SEED + i)
                        .doesNotThrowAnyException();
            }
        });
        System.out.println("Outcomes: "
                + outcomes.stream()
                        .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting())));
        assertThat(outcomes)
                .as("what the seeds have exercised")
                .contains(
                        "install done", "install refused", "upgrade done", "rollback done", "removal done", "migrated");
    }
}
