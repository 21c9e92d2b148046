package dev.jolm.bench;

import java.io.Closeable;

/** A tenant whose objects give the manager slow or heavy work. Closing it deletes them. */
interface NoisyNeighbourWorkload extends Closeable {
    /** Starts the disturbance, or starts it again if it has ended. */
    void disturb();

    /** Whether the manager is at that work now. */
    boolean isDisturbing();
}
