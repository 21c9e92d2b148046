package dev.jolm.kube.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelRequestRunnerTest {
    @Test
    void runsEveryItemAndThrowsTheFirstItemsFailureAsItIs() {
        List<Integer> items = IntStream.range(0, 100).boxed().toList();
        Set<Integer> done = ConcurrentHashMap.newKeySet();

        assertThatThrownBy(() -> ParallelRequestRunner.forEach(items, item -> {
                    done.add(item);
                    if (item % 10 == 7) {
                        throw new IllegalStateException("item " + item);
                    }
                }))
                .isExactlyInstanceOf(IllegalStateException.class)
                .hasMessage("item 7");
        assertThat(done).containsExactlyInAnyOrderElementsOf(items);
    }
}
