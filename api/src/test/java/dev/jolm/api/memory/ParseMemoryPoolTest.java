package dev.jolm.api.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.memory.ParseMemoryPool.Claim;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ParseMemoryPoolTest {
    private static final long MIB = 1 << 20;

    private final ParseMemoryPool pool = new ParseMemoryPool("olm", 40 * MIB, 200 * MIB);

    @Test
    void smallParsesPassLargeOnesThatWait() {
        assertThat(pool.tryGrow(new Claim("a"), 150 * MIB)).isTrue();
        for (int i = 0; i < 100; i++) {
            var claim = new Claim("tenant" + i);
            pool.tryGrow(claim, 5 * MIB);
            assertThat(pool.tryGrow(claim, 100 * MIB)).isFalse();
        }

        assertThat(pool.tryGrow(new Claim("b"), MIB)).isTrue();
    }

    @Test
    void aTenantLeavesSharedMemoryForOthers() {
        pool.tryGrow(new Claim("a"), 150 * MIB);

        assertThat(pool.tryGrow(new Claim("a"), 20 * MIB)).isTrue();
        assertThat(pool.tryGrow(new Claim("a"), 2 * MIB)).isFalse();
        assertThat(pool.tryGrow(new Claim("b"), 10 * MIB)).isTrue();
    }

    @Test
    void largeParsesTakeTurnsByNamespaceWithEveryOtherForTheGlobalOne() {
        List<Claim> arrivals = List.of(
                new Claim("a"), new Claim("a"), new Claim("a"), new Claim("b"), new Claim("olm"), new Claim("olm"));
        arrivals.forEach(claim -> pool.tryGrow(claim, 100 * MIB));

        List<Claim> left = new ArrayList<>(arrivals);
        List<Integer> order = new ArrayList<>();
        while (!left.isEmpty()) {
            List<Claim> running = left.stream()
                    .filter(claim -> pool.tryGrow(claim, 100 * MIB))
                    .toList();
            assertThat(running).hasSize(1);
            order.add(arrivals.indexOf(running.get(0)));
            left.remove(running.get(0));
            pool.release(running.get(0));
        }

        assertThat(order).containsExactly(0, 4, 3, 5, 1, 2);
    }

    @Test
    void refusesWhatCanNeverFit() {
        assertThatThrownBy(() -> pool.tryGrow(new Claim("olm"), 201 * MIB))
                .hasMessageContaining("more than the 200 MiB")
                .matches(failure -> ((MemoryBudgetException) failure).isPermanent());
    }

    @Property(seed = "1", tries = 200)
    void parsesThatGrowSideBySideAllEndWithinTheCapacity(@ForAll long seed) {
        class Parse {
            final Claim claim;
            final long size;
            long held;
            long wanted;

            Parse(Random random) {
                claim = new Claim(List.of("olm", "a", "b", "c").get(random.nextInt(4)));
                size = 1 + random.nextLong(random.nextBoolean() ? 200 * MIB : 5 * MIB);
            }
        }
        var random = new Random(seed);
        List<Parse> running = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            running.add(new Parse(random));
        }
        while (!running.isEmpty()) {
            Collections.shuffle(running, random);
            boolean progress = false;
            for (Parse parse : List.copyOf(running)) {
                if (parse.held == parse.size || random.nextInt(500) == 0) {
                    pool.release(parse.claim);
                    progress |= running.remove(parse);
                    continue;
                }
                if (parse.wanted == parse.held) {
                    parse.wanted = Math.min(parse.size, parse.held + 1 + random.nextLong(parse.size));
                }
                if (pool.tryGrow(parse.claim, parse.wanted)) {
                    parse.held = parse.wanted;
                    progress = true;
                }
            }
            assertThat(progress).as("no deadlock").isTrue();
            assertThat(pool.used())
                    .isEqualTo(running.stream().mapToLong(parse -> parse.held).sum())
                    .isLessThanOrEqualTo(pool.capacity());
        }
    }
}
