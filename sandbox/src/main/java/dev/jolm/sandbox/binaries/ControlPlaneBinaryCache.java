package dev.jolm.sandbox.binaries;

import dev.jolm.api.InputException;
import dev.jolm.api.UserCacheDirectory;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The installed binaries, which all of a user's sandboxes share. */
final class ControlPlaneBinaryCache {
    private final Path prefix;
    private final KubernetesRelease release;

    private ControlPlaneBinaryCache(Path prefix, KubernetesRelease release) {
        this.release = release;
        this.prefix = prefix;
    }

    static ControlPlaneBinaryCache of(Map<String, String> environment, KubernetesRelease release) {
        return new ControlPlaneBinaryCache(
                UserCacheDirectory.path(environment).resolve("kubernetes-" + release.minor()), release);
    }

    ControlPlaneBinaries getOrInstall(ControlPlaneBinaryInstaller installer, Consumer<String> progress) {
        try {
            Optional<ControlPlaneBinaries> installed = installed();
            return installed.isPresent() ? installed.get() : installUnderLock(installer, progress);
        } catch (IOException e) {
            String cause = e.getClass() == IOException.class ? e.getMessage() : e.toString();
            throw new InputException(
                    "the sandbox's binaries were not found, and could not be installed " + installer.origin() + " into "
                            + prefix + ": " + cause + "\nTry again, or " + ControlPlaneBinaries.REMEDY,
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException("interrupted while installing the sandbox's binaries", e);
        }
    }

    private ControlPlaneBinaries installUnderLock(ControlPlaneBinaryInstaller installer, Consumer<String> progress)
            throws IOException, InterruptedException {
        Files.createDirectories(prefix.getParent());
        // A file lock keeps out other processes, but not other threads.
        synchronized (ControlPlaneBinaryCache.class) {
            try (var lock =
                    FileChannel.open(Path.of(prefix + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                if (lock.tryLock() == null) {
                    progress.accept("Waiting for another jolm to install the control plane");
                    lock.lock();
                }
                Optional<ControlPlaneBinaries> installed = installed();
                return installed.isPresent() ? installed.get() : install(installer, progress);
            }
        }
    }

    private ControlPlaneBinaries install(ControlPlaneBinaryInstaller installer, Consumer<String> progress)
            throws IOException, InterruptedException {
        progress.accept("Installing etcd and Kubernetes " + release.minor() + " " + installer.origin() + " into "
                + prefix + " (once)");
        removePartialInstall();
        installer.install(release, prefix);
        ControlPlaneBinaries binaries = ControlPlaneBinaries.in(bin())
                .orElseThrow(() -> new IOException("it did not provide " + ControlPlaneBinaries.missingIn(bin())));
        Files.createFile(marker());
        return binaries;
    }

    private void removePartialInstall() throws IOException {
        if (Files.exists(prefix, LinkOption.NOFOLLOW_LINKS)) {
            Files.deleteIfExists(marker());
            try (Stream<Path> files = Files.walk(prefix)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private Optional<ControlPlaneBinaries> installed() {
        return Files.exists(marker()) ? ControlPlaneBinaries.in(bin()) : Optional.empty();
    }

    private List<Path> bin() {
        return List.of(prefix.resolve("bin"));
    }

    /** Written last, so that an interrupted install is never used. */
    private Path marker() {
        return prefix.resolve("complete");
    }
}
