package dev.jolm.cli.local;

import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.sandbox.SimulatedNode;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts a cluster while input is being read, but only if that takes long, so most bad input is refused before anything
 * runs. Programs are never installed for input that has not proved good.
 */
final class DeferredClusterStart implements AutoCloseable {
    private static final long HEAD_START_SECONDS = 3;

    private final Terminal terminal;
    private final CompletableFuture<ProgressIndicator> inputProved = new CompletableFuture<>();
    private final CompletableFuture<LocalCluster> cluster;

    DeferredClusterStart(@Nullable Path directory, RegistrySettings registries, Terminal terminal) {
        this.terminal = terminal;
        cluster = BackgroundTask.start("sandbox", () -> {
            inputProved
                    .thenApply(progress -> true)
                    .completeOnTimeout(false, HEAD_START_SECONDS, TimeUnit.SECONDS)
                    .join();
            return LocalCluster.start(directory, registries, this::report);
        });
    }

    /** To be called once the input has proved good. */
    LocalCluster cluster(ProgressIndicator progress) {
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

    /** Does not wait for a cluster that is still starting: that gives up at its next step, or when the JVM ends. */
    @Override
    public void close() {
        inputProved.cancel(false);
        var unused = cluster.thenAccept(LocalCluster::close);
    }
}
