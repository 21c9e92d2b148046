package dev.jolm.manager.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.testkit.LocalRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tells a {@link OperatorLifecycleScenario} for each seed, amid that seed's mishaps. After each step the cluster must be as with none. */
@ExtendWith(ManagerExtension.class)
class FaultsIT {
    private static final long FIRST_SEED = Long.getLong("faults.first", 1);

    private static final long SEEDS = Long.getLong("faults.seeds", 4);
    /** Stories that share a manager also suffer each other's kills. */
    private static final int TOGETHER = Integer.getInteger("faults.together", 4);

    private record Undisturbed(Map<String, List<String>> states, int writes) {}

    private static final Map<Boolean, Undisturbed> UNDISTURBED = new ConcurrentHashMap<>();
    private static LocalRegistry registry;

    @BeforeAll
    static void startRegistry() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void report() {
        registry.close();
        System.out.println("Mishaps in " + SEEDS + " seeds: " + FaultInjectingManager.TALLY);
        if (FIRST_SEED == 1 && SEEDS >= 4) {
            assertThat(FaultInjectingManager.TALLY).containsOnlyKeys(InjectedFault.values());
        }
    }

    static Stream<List<Long>> seeds() {
        long end = FIRST_SEED + SEEDS;
        return LongStream.iterate(FIRST_SEED, first -> first < end, first -> first + TOGETHER)
                .mapToObj(first -> LongStream.range(first, Math.min(first + TOGETHER, end))
                        .boxed()
                        .toList());
    }

    @ParameterizedTest(name = "seeds {0}")
    @MethodSource("seeds")
    void everyRunEndsAsAnUndisturbedOne(List<Long> seeds, @TempDir Path folder) throws Exception {
        try (var injectingManager = new FaultInjectingManager(registry, folder)) {
            if (UNDISTURBED.isEmpty()) {
                together(List.of(
                        () -> recordUndisturbed(injectingManager, false),
                        () -> recordUndisturbed(injectingManager, true)));
            }
            List<Callable<?>> runs = new ArrayList<>();
            for (long seed : seeds) {
                boolean manual = seed % 2 == 0;
                Undisturbed expected = UNDISTURBED.get(manual);
                var lifecycleScenario = new OperatorLifecycleScenario(
                        injectingManager, manual, FaultSchedule.of(seed, expected.writes));
                runs.add(() -> compare(seed, lifecycleScenario, expected, injectingManager));
            }
            together(runs);
        }
    }

    private static OperatorLifecycleScenario recordUndisturbed(FaultInjectingManager injectingManager, boolean manual)
            throws Exception {
        Map<String, List<String>> states = new ConcurrentHashMap<>();
        var lifecycleScenario = new OperatorLifecycleScenario(injectingManager, manual, FaultSchedule.undisturbed());
        lifecycleScenario.tell(step -> OperatorLifecycleScenario.insist(() -> {
            List<String> before = lifecycleScenario.state();
            injectingManager.settle();
            assertThat(lifecycleScenario.state()).isEqualTo(before);
            states.put(step, before);
        }));
        assertThat(states.get("install")).anyMatch(line -> line.startsWith("ClusterRoleBinding"));
        assertThat(states.get("removal"))
                .noneMatch(line -> line.matches(
                        "(lost|Role|ClusterRoleBinding|Deployment|ClusterServiceVersion).*|.*without approval"))
                .filteredOn(line -> line.startsWith("made a plan"))
                .hasSize(4);
        UNDISTURBED.put(
                manual, new Undisturbed(states, lifecycleScenario.schedule().writes()));
        return lifecycleScenario;
    }

    private static OperatorLifecycleScenario compare(
            long seed,
            OperatorLifecycleScenario lifecycleScenario,
            Undisturbed expected,
            FaultInjectingManager injectingManager)
            throws Exception {
        try {
            lifecycleScenario.tell(
                    step -> OperatorLifecycleScenario.insist(() -> assertState(lifecycleScenario, step, expected)));
            lifecycleScenario.schedule().end();
            injectingManager.settle();
            OperatorLifecycleScenario.insist(() -> assertState(lifecycleScenario, "removal", expected));
            return lifecycleScenario;
        } catch (RuntimeException e) {
            throw new AssertionError(
                    "seed " + seed + " in " + lifecycleScenario.tenant().namespace() + ": " + e.getMessage()
                            + "\nafter\n" + lifecycleScenario.schedule() + "\n" + lifecycleScenario.plans(),
                    e);
        }
    }

    private static void assertState(OperatorLifecycleScenario lifecycleScenario, String step, Undisturbed expected) {
        List<String> extra = new ArrayList<>(lifecycleScenario.state());
        List<String> missing = new ArrayList<>(expected.states.get(step));
        missing.removeIf(extra::remove);
        assertThat(Stream.concat(
                        missing.stream().map(line -> "\n- " + line),
                        extra.stream().map(line -> "\n+ " + line)))
                .as("differences after the " + step)
                .isEmpty();
    }

    private static void together(List<Callable<?>> runs) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            assertAll(runs.stream()
                    .map(threads::submit)
                    .<Executable>map(run -> run::get)
                    .toList());
        } finally {
            threads.shutdownNow();
        }
    }
}
