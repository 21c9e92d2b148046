package dev.jolm.client.setup;

import java.util.concurrent.TimeoutException;

/** Another OLM that setup takes over from. Each step is idempotent, because an interrupted setup is run again. */
public interface OlmTakeOverSteps {
    /**
     * Shows what will change. It runs before any write, and is the only step of a dry run.
     *
     * @throws InputException if the take-over is blocked
     */
    void check(ManagerDeploymentSettings manager) throws InterruptedException, TimeoutException;

    /**
     * Returns once it has stopped writing. Only the manager's ServiceAccount and RBAC are applied before this; the CRDs
     * come after.
     */
    void stop() throws InterruptedException, TimeoutException;

    /** Deletes its remaining objects once jolm is ready. Setup then replaces the package API's APIService. */
    void remove() throws InterruptedException, TimeoutException;
}
