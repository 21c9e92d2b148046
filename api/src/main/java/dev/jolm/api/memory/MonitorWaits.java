package dev.jolm.api.memory;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Timed waits on an object's monitor. */
final class MonitorWaits {
    private MonitorWaits() {}

    /** Returns whether the condition became true in time. The caller must hold the monitor. */
    static boolean await(Object monitor, long millis, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(monitor, left);
        }
        return true;
    }
}
