package dev.jolm.cli.manager;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.jolm.api.DaemonThreads;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the manager's heap close to its live size. Otherwise the serial collector can grow the heap a lot before it
 * collects the old generation, and never returns memory while the process is idle.
 */
final class HeapTrimmer implements AutoCloseable {
    private static final long PERIOD_MILLIS = 500;
    private static final long HEADROOM = 96 << 20;
    private static final long QUIET_ALLOCATION = 1 << 20;
    private static final int YOUNG_COLLECTIONS_PER_BURST = 4;
    private static final String MIN_FREE = "MinHeapFreeRatio";
    private static final String MAX_FREE = "MaxHeapFreeRatio";

    /** A sample of heap usage. */
    record Reading(long used, long collections) {
        static Reading now() {
            Runtime runtime = Runtime.getRuntime();
            return new Reading(
                    runtime.totalMemory() - runtime.freeMemory(),
                    ManagementFactory.getGarbageCollectorMXBeans().stream()
                            .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                            .sum());
        }
    }

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("heap"));
    private Reading trimmed = Reading.now();
    private Reading previous = trimmed;

    HeapTrimmer() {
        var unused = timer.scheduleWithFixedDelay(this::sample, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** A full collection is due when the heap has more than doubled, and once after each burst of work. */
    static boolean isDue(Reading trimmed, Reading previous, Reading now) {
        boolean quiet = now.collections == previous.collections && now.used - previous.used < QUIET_ALLOCATION;
        return now.used > 2 * trimmed.used + HEADROOM
                || (quiet && now.collections - trimmed.collections >= YOUNG_COLLECTIONS_PER_BURST);
    }

    private void sample() {
        if (isDue(trimmed, previous, Reading.now())) {
            collectAndShrink();
            trimmed = Reading.now();
        }
        previous = Reading.now();
    }

    /** Free headroom saves collections while the heap grows, but is wasted right after a trim. */
    private static void collectAndShrink() {
        HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        String least = vm.getVMOption(MIN_FREE).getValue();
        String most = vm.getVMOption(MAX_FREE).getValue();
        vm.setVMOption(MIN_FREE, "0");
        vm.setVMOption(MAX_FREE, "10");
        System.gc();
        vm.setVMOption(MAX_FREE, most);
        vm.setVMOption(MIN_FREE, least);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
