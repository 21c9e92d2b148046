package dev.jolm.cli.local;

import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.sandbox.SandboxOptions;
import dev.jolm.sandbox.SimulatedNode;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Starts a cluster in the background if reading the input is slow, so most invalid input is rejected before anything
 * runs. Control plane binaries are installed only after the input has been validated.
 */
final class DeferredSandboxStarter implements AutoCloseable {
    private static final long HEAD_START_SECONDS = 3;

    private final Terminal terminal;
    private final CompletableFuture<ProgressIndicator> inputProved = new CompletableFuture<>();
    private final CompletableFuture<SandboxWithManager> cluster;

    DeferredSandboxStarter(SandboxOptions options, RegistrySettings registries, Terminal terminal) {
        this.terminal = terminal;
        cluster = BackgroundTask.start("sandbox", () -> {
            inputProved
                    .thenApply(progress -> true)
                    .completeOnTimeout(false, HEAD_START_SECONDS, TimeUnit.SECONDS)
                    .join();
            return SandboxWithManager.start(options, registries, this::report);
        });
    }

    /** Call this once the input has been validated. */
    SandboxWithManager cluster(ProgressIndicator progress) {
        inputProved.complete(progress);
        return BackgroundTask.join(cluster);
    }

    private void report(String step) {
        if (step.startsWith("Installing")) {
            inputProved.join().update("Installing the control plane");
            terminal.note(step);
        } else if (inputProved.isDone() && !step.equals(SimulatedNode.NOTICE)) {
            inputProved.join().update(step);
        }
    }

    /** Does not wait for a cluster that is still starting. That stops at its next step, or when the JVM exits. */
    @Override
    public void close() {
        inputProved.cancel(false);
        var unused = cluster.thenAccept(SandboxWithManager::close);
    }
}
