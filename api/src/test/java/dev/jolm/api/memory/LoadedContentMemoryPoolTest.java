package dev.jolm.api.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.memory.LoadedContentMemoryPool.Claim;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LoadedContentMemoryPoolTest {
    private final List<Object> cache = new ArrayList<>();
    private final List<String> evicted = new ArrayList<>();
    private final LoadedContentMemoryPool pool = new LoadedContentMemoryPool("olm", 100, 0, () -> {
        cache.clear();
        System.gc();
    });

    @Test
    void theGlobalNamespaceTakesFromTenantsAndNeverGivesWay() {
        load("a", 10);
        load("b", 80);
        load("olm", 85);

        assertThat(evicted).containsExactly("b");
        assertThatThrownBy(() -> load("c", 11)).hasMessageContaining("namespace c's share");
        assertThat(pool.used()).isEqualTo(Map.of("a", 10L, "olm", 85L));
    }

    @Test
    void aTenantTakesOnlyFromOneThatHoldsMore() {
        load("a", 30);
        load("a", 30);
        load("a", 30);
        load("b", 35);
        assertThat(evicted).containsExactly("a");

        assertThatThrownBy(() -> load("b", 30)).isInstanceOf(MemoryBudgetException.class);
        assertThatThrownBy(() -> load("a", 30)).isInstanceOf(MemoryBudgetException.class);
        assertThat(pool.used()).isEqualTo(Map.of("a", 60L, "b", 35L));
    }

    /** A load learns its size only as it grows, and each retry first claims what the last attempt had reached. */
    @Property(seed = "1", tries = 300)
    void aLoadThatNeverFitsEvictsOnItsFirstAttemptOnly(@ForAll long seed) {
        var shared = new LoadedContentMemoryPool("olm", 100, 0, () -> {});
        var random = new Random(seed);
        List<Long> unloaded = new ArrayList<>(random.longs(6, 5, 50).boxed().toList());
        Runnable reload = () -> {
            Collections.shuffle(unloaded, random);
            for (Long size : List.copyOf(unloaded)) {
                if (fits(shared, new Claim("a", () -> evict(size, unloaded)), size)) {
                    unloaded.remove(size);
                }
            }
        };
        long needed = 1;
        for (int attempt = 0; attempt < 10; attempt++) {
            reload.run();
            evicted.clear();
            var growing = new Claim("b", () -> {});
            while (fits(shared, growing, needed)) {
                needed++;
                if (random.nextInt(10) == 0) {
                    reload.run();
                }
            }
            shared.release(growing);
            if (attempt > 0) {
                assertThat(evicted).as("evicted by attempt %d", attempt).isEmpty();
            }
        }
    }

    private void evict(long size, List<Long> unloaded) {
        evicted.add(String.valueOf(size));
        unloaded.add(size);
    }

    private static boolean fits(LoadedContentMemoryPool shared, Claim claim, long size) {
        try {
            shared.resize(claim, size, false);
            return true;
        } catch (MemoryBudgetException refused) {
            return false;
        }
    }

    @Test
    void nothingIsEvictedForWhatCannotFit() {
        load("a", 50);

        assertThatThrownBy(() -> load("olm", 101)).isInstanceOf(MemoryBudgetException.class);
        assertThat(evicted).isEmpty();
    }

    @Test
    void cachedBundlesAreDroppedBeforeACatalogIsEvicted() {
        load("a", 50);
        cache.add(new Object());
        pool.track("olm", cache.get(0), 40);

        load("olm", 50);

        assertThat(evicted).isEmpty();
        assertThat(pool.used()).isEqualTo(Map.of("a", 50L, "olm", 50L));
    }

    @Test
    void bundlesInUseLeaveRoomForOtherTenants() {
        pool.track("a", this, 37);

        assertThatThrownBy(() -> pool.track("a", this, 1)).isInstanceOf(MemoryBudgetException.class);
        pool.track("b", this, 9);

        assertThat(pool.used()).isEqualTo(Map.of("a", 37L, "b", 9L));
    }

    @Test
    void aBundleThatCanNeverFitIsRefusedForGood() {
        assertThatThrownBy(() -> pool.track("a", this, 38))
                .matches(failure -> ((MemoryBudgetException) failure).isPermanent());
    }

    @Test
    void temporaryUseOfAFullPoolEvictsNothing() {
        var full = new LoadedContentMemoryPool("olm", 100, 10, () -> {});
        full.resize(new Claim("a", () -> evicted.add("a")), 100, false);
        full.resize(new Claim("b", () -> {}), 5, true);
        full.track("olm", this, 5);

        assertThat(evicted).isEmpty();
    }

    /** Refused and evicted catalogs try again, in any order. */
    @Property(seed = "1", tries = 300)
    void settlesWithGlobalCatalogsAndEachFairShareLoaded(@ForAll long seed) {
        record Source(int id, String namespace, long size) {}
        var shared = new LoadedContentMemoryPool("olm", 100, 0, () -> {});
        var random = new Random(seed);
        List<Source> unloaded = new ArrayList<>();
        Map<String, Long> demand = new HashMap<>();
        for (int id = 0; id < 12; id++) {
            String namespace = id < 2 ? "olm" : "tenant" + random.nextInt(4);
            unloaded.add(new Source(id, namespace, 1 + random.nextInt(random.nextBoolean() ? 40 : 5)));
            demand.merge(namespace, unloaded.get(id).size, Long::sum);
        }

        boolean changed = true;
        for (int round = 0; changed; round++) {
            assertThat(round).as("no endless evictions").isLessThan(50);
            changed = false;
            Collections.shuffle(unloaded, random);
            for (Source source : List.copyOf(unloaded)) {
                try {
                    shared.resize(new Claim(source.namespace, () -> unloaded.add(source)), source.size, false);
                    changed |= unloaded.remove(source);
                } catch (MemoryBudgetException refused) {
                    assertThat(refused.needed()).isEqualTo(source.size);
                }
                assertThat(shared.used().values().stream().reduce(0L, Long::sum))
                        .isLessThanOrEqualTo(100);
            }
        }

        long share = (100 - demand.getOrDefault("olm", 0L)) / (demand.size() - 1);
        assertThat(unloaded)
                .noneMatch(source -> source.namespace.equals("olm"))
                .allMatch(source -> demand.getOrDefault(source.namespace, 0L) > share);
    }

    private void load(String namespace, long bytes) {
        pool.resize(new Claim(namespace, () -> evicted.add(namespace)), bytes, false);
    }
}
