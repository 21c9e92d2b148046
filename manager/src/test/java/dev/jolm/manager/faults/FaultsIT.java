package dev.jolm.manager.faults;

import static dev.jolm.manager.faults.OperatorLifecycleScenario.insist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.jolm.manager.faults.OperatorLifecycleScenario.ScenarioVariant;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs an {@link OperatorLifecycleScenario} and a {@link RandomChurn} for each seed, amid that seed's faults. After
 * each stage the scenario's objects must be as in a run without faults.
 */
class FaultsIT {
    private static final long FIRST_SEED = Long.getLong("faults.first", 1);

    private static final long SEEDS = Long.getLong("faults.seeds", 4);
    /** Seeds in one batch share a cluster, and so suffer each other's kills and outages. */
    private static final int TOGETHER = Integer.getInteger("faults.together", 4);

    private record UndisturbedRun(Map<String, List<String>> states, int writes) {}

    private static final Map<ScenarioVariant, UndisturbedRun> UNDISTURBED = new ConcurrentHashMap<>();
    private static LocalRegistry registry;

    @BeforeAll
    static void startRegistry() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void report() {
        registry.close();
        System.out.println("Faults in " + SEEDS + " seeds: " + FaultInjectingCluster.TALLY);
        if (FIRST_SEED == 1 && SEEDS >= 4) {
            assertThat(FaultInjectingCluster.TALLY).containsOnlyKeys(InjectedFault.values());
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
    void everyRunEndsAsAnUndisturbedOne(List<Long> seeds, @TempDir Path directory) throws Exception {
        String batch = seeds.get(0) + "-" + seeds.get(seeds.size() - 1);
        Path logs = emptyDirectory(Path.of("target", "faults", batch).toAbsolutePath());
        long began = System.nanoTime();
        String outcome = "FAILED";
        try (var cluster = new FaultInjectingCluster(registry, directory, logs)) {
            recordUndisturbed(cluster, seeds);
            List<SeedRun> runs = new ArrayList<>();
            for (long seed : seeds) {
                runs.add(new SeedRun(cluster, seed, logs));
            }
            runBatch(cluster, runs);
            outcome = "passed";
        } finally {
            System.out.printf(
                    "Seeds %s %s in %d s; logs are in %s%n",
                    batch, outcome, (System.nanoTime() - began) / 1_000_000_000, logs);
        }
    }

    private static void runBatch(FaultInjectingCluster cluster, List<SeedRun> runs) throws Exception {
        together(runs.stream().flatMap(SeedRun::threads).toList());
        // An etcd restore also rewinds the scenarios that had finished.
        cluster.awaitOutages();
        forAll(runs, SeedRun::runScenario);

        cluster.log("the scenarios and the churn have ended");
        cluster.awaitQuiet();
        forAll(runs, run -> insist(() -> run.assertState("removal")));
        cluster.assertNoIdleWrites();

        cluster.log("repairing and removing what the churn left");
        forAll(runs, run -> {
            run.churn.assertRecovers();
            run.churn.assertNoLeftovers();
        });
        cluster.awaitQuiet();
    }

    private static void recordUndisturbed(FaultInjectingCluster cluster, List<Long> seeds) throws IOException {
        List<Callable<?>> runs = new ArrayList<>();
        for (ScenarioVariant variant :
                seeds.stream().map(ScenarioVariant::of).distinct().toList()) {
            if (!UNDISTURBED.containsKey(variant)) {
                var scenario = new OperatorLifecycleScenario(cluster, variant, FaultSchedule.undisturbed());
                cluster.add(scenario);
                runs.add(() -> UNDISTURBED.put(variant, recordUndisturbed(cluster, variant, scenario)));
            }
        }
        together(runs);
    }

    private static UndisturbedRun recordUndisturbed(
            FaultInjectingCluster cluster, ScenarioVariant variant, OperatorLifecycleScenario scenario) {
        Map<String, List<String>> states = new ConcurrentHashMap<>();
        scenario.run(stage -> {
            List<String> state = scenario.state();
            cluster.settle();
            assertThat(scenario.state()).isEqualTo(state);
            assertPlausible(variant, stage, state);
            states.put(stage, state);
        });
        cluster.log("an undisturbed run of " + variant + " made "
                + scenario.schedule().writes() + " writes, and these objects: " + states);
        return new UndisturbedRun(states, scenario.schedule().writes());
    }

    /** Otherwise a fault that the undisturbed run shares would pass. */
    private static void assertPlausible(ScenarioVariant variant, String stage, List<String> state) {
        if (stage.equals("removal")) {
            assertThat(state)
                    .noneMatch(
                            line -> line.matches(
                                    "(lost|Role|ClusterRoleBinding|Deployment|ClusterServiceVersion|Secret|Service |\\w+Webhook).*|.*without approval"))
                    .contains("a new Db: admitted", "in v1beta1: not served")
                    .filteredOn(line -> line.startsWith("made a plan"))
                    .hasSize(4);
            return;
        }
        assertThat(state)
                .anyMatch(line -> line.startsWith("ClusterRoleBinding"))
                .anyMatch(line -> line.matches("ValidatingWebhook.*\"<the Secret's CA>\".*"))
                .anyMatch(line -> line.matches("Deployment.*<hash of the Secret's CA>.*"))
                .anyMatch(line -> line.matches("a new Db: .*" + (stage.equals("upgrade") ? "fill" : "check")
                        + ".example.com.*refused by the operator"))
                .contains("in v1beta1: " + (variant.global() ? "{\"legs\":3}" : "not served"));
    }

    private static void forAll(List<SeedRun> runs, Consumer<SeedRun> action) {
        together(runs.stream()
                .<Callable<?>>map(run -> run.reporting(() -> action.accept(run)))
                .toList());
    }

    private static void together(List<Callable<?>> tasks) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            assertAll(tasks.stream()
                    .map(threads::submit)
                    .<Executable>map(task -> () -> await(task))
                    .toList());
        } finally {
            threads.shutdownNow();
        }
    }

    private static void await(Future<?> task) throws Throwable {
        try {
            task.get();
        } catch (ExecutionException e) {
            throw e.getCause();
        }
    }

    private static Path emptyDirectory(Path directory) throws IOException {
        MoreFiles.deleteDirectoryContents(Files.createDirectories(directory), RecursiveDeleteOption.ALLOW_INSECURE);
        return directory;
    }

    /** One seed's scenario and churn. */
    private static final class SeedRun {
        private final FaultInjectingCluster cluster;
        private final long seed;
        private final Path logs;
        private final UndisturbedRun expected;
        private final OperatorLifecycleScenario scenario;
        private final RandomChurn churn;

        SeedRun(FaultInjectingCluster cluster, long seed, Path logs) throws IOException {
            ScenarioVariant variant = ScenarioVariant.of(seed);
            this.cluster = cluster;
            this.seed = seed;
            this.logs = logs;
            this.expected = UNDISTURBED.get(variant);
            this.scenario = new OperatorLifecycleScenario(cluster, variant, FaultSchedule.of(seed, expected.writes));
            this.churn = new RandomChurn(cluster, seed);
            cluster.add(scenario);
            cluster.log(toString());
        }

        Stream<Callable<?>> threads() {
            return Stream.concat(
                    Stream.of(reporting(this::runScenario)),
                    churn.threads(scenario.schedule(), expected.writes).stream());
        }

        void runScenario() {
            try {
                scenario.run(this::assertState);
            } finally {
                scenario.schedule().end();
            }
        }

        void assertState(String stage) {
            List<String> extra = new ArrayList<>(scenario.state());
            List<String> missing = new ArrayList<>(expected.states.get(stage));
            missing.removeIf(extra::remove);
            assertThat(Stream.concat(
                            missing.stream().map(line -> "\n- " + line),
                            extra.stream().map(line -> "\n+ " + line)))
                    .as("differences after the " + stage)
                    .isEmpty();
        }

        /** A failure names the seed and its faults, and saves its objects beside the logs. */
        Callable<?> reporting(Runnable action) {
            return () -> {
                try {
                    action.run();
                    return null;
                } catch (RuntimeException | AssertionError e) {
                    Path file = logs.resolve("seed-" + seed + ".txt");
                    String report = this + ": " + e.getMessage() + "\nafter\n" + scenario.schedule();
                    List<String> namespaces = new ArrayList<>(scenario.namespaces());
                    namespaces.addAll(churn.namespaces());
                    Files.writeString(file, report + "\n\n" + ClusterStateDump.inFull(cluster.kube(), namespaces));
                    throw new AssertionError(report + "\nIts objects are in " + file, e);
                }
            };
        }

        @Override
        public String toString() {
            return "seed " + seed + " in " + scenario.namespaces() + " with churn in " + churn.namespaces();
        }
    }
}
