package dev.jolm.sandbox.binaries;

import static java.util.Objects.requireNonNull;

import dev.jolm.sandbox.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Installs from conda-forge with micromamba, mamba or conda, which take the same arguments. */
record CondaBinaryInstaller(Path tool, Map<String, String> environment) implements ControlPlaneBinaryInstaller {
    private static final long TIMEOUT_MINUTES = 30;

    @Override
    public String origin() {
        return "from conda-forge with " + tool.getFileName();
    }

    @Override
    public void install(KubernetesRelease release, Path prefix) throws IOException, InterruptedException {
        List<String> command = List.of(
                tool.toString(),
                "create",
                "--yes",
                "--prefix",
                prefix.toString(),
                "--override-channels",
                "--channel",
                "conda-forge",
                "kubernetes-server=" + release.minor(),
                "etcd");
        try (var conda = ChildProcess.start(
                command, requireNonNull(prefix.getParent()), environment, Path.of(prefix + ".log"))) {
            int status = conda.exit().get(TIMEOUT_MINUTES, TimeUnit.MINUTES);
            if (status != 0) {
                throw new IOException(conda.report("exited with status " + status));
            }
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("it did not finish in " + TIMEOUT_MINUTES + " minutes", e);
        }
    }
}
