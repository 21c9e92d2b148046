package dev.jolm.client.setup;

import java.util.concurrent.TimeoutException;

/** Another OLM that setup takes over from. Each step can be repeated, since a setup that was cut short is run again. */
public interface PreviousOlm {
    /**
     * Shows what will change. It comes before any write, and is the only step of a dry run.
     *
     * @throws InputException if the take-over must not go ahead
     */
    void check(ManagerOptions manager) throws InterruptedException, TimeoutException;

    /** Returns once it writes nothing more. Only the manager's account and roles have been applied before; the CRDs follow. */
    void stop() throws InterruptedException, TimeoutException;

    /** Removes what is left of it, once jolm is ready. Setup then replaces the package API's APIService. */
    void remove() throws InterruptedException, TimeoutException;
}
