package dev.jolm.sandbox;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.sandbox.process.JvmExitWatchdog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of one sandbox. Data, keys and sockets are in a private temporary directory. Kubeconfigs and logs go to the
 * user's directory if there is one. Only the logs in that directory outlive the sandbox.
 */
final class SandboxDirectory implements AutoCloseable {
    /** Closing any channel to a locked file would drop this process's lock, so a second one is never opened. */
    private static final Set<Path> CLAIMED = ConcurrentHashMap.newKeySet();

    private final Path state;
    private final Path directory;
    private final CloseableStack closeableStack = new CloseableStack();

    private SandboxDirectory(Path state, Path directory) {
        this.state = state;
        this.directory = directory;
    }

    static SandboxDirectory create(@Nullable Path given) {
        Path state;
        try {
            state = Files.createTempDirectory("jolm-sandbox-").toAbsolutePath();
        } catch (IOException e) {
            throw new InputException(
                    "cannot create a directory in " + System.getProperty("java.io.tmpdir") + ": " + e, e);
        }
        var sandboxDirectory = new SandboxDirectory(state, given == null ? state : given.toAbsolutePath());
        try {
            sandboxDirectory.open();
            return sandboxDirectory;
        } catch (IOException e) {
            sandboxDirectory.close();
            throw new InputException(
                    "cannot write to " + sandboxDirectory.directory + " (" + e + "); choose another directory", e);
        } catch (RuntimeException e) {
            sandboxDirectory.close();
            throw e;
        }
    }

    private void open() throws IOException {
        closeableStack.add(() -> JvmExitWatchdog.removing(List.of(state)));
        List<Path> kubeconfigs = List.of(kubeconfig(), managerKubeconfig());
        for (Path file : kubeconfigs) {
            if (Files.exists(file) && !isSandboxKubeconfig(file)) {
                throw new InputException(
                        file + " exists and was not created by a sandbox; move it, or choose another directory");
            }
        }
        Files.createDirectories(
                logs(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        claim(logs().toRealPath().resolve("lock"));
        for (Path stale : List.of(kubeconfig(), managerKubeconfig(), log("audit"))) {
            Files.deleteIfExists(stale);
        }
        closeableStack.add(() -> JvmExitWatchdog.removing(kubeconfigs));
    }

    private static boolean isSandboxKubeconfig(Path file) throws IOException {
        JsonNode clusters;
        try {
            clusters = Yaml.object(Files.readString(file)).path("clusters");
        } catch (RuntimeException notAKubeconfig) {
            return false;
        }
        return clusters.size() == 1 && clusters.path(0).path("name").asText().equals(SandboxCredentials.CONTEXT);
    }

    private void claim(Path lock) throws IOException {
        if (CLAIMED.add(lock)) {
            closeableStack.<AutoCloseable>add(() -> () -> CLAIMED.remove(lock));
            FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (closeableStack.add(() -> channel).tryLock() != null) {
                return;
            }
        }
        throw new InputException(
                "another sandbox is running in " + directory + "; stop it, or choose another directory");
    }

    Path state() {
        return state;
    }

    Path directory() {
        return directory;
    }

    Path kubeconfig() {
        return directory.resolve("kubeconfig");
    }

    Path managerKubeconfig() {
        return directory.resolve("manager.kubeconfig");
    }

    Path log(String name) {
        return logs().resolve(name + ".log");
    }

    private Path logs() {
        return directory.resolve("sandbox-logs");
    }

    Path write(String name, String content) {
        return write(state.resolve(name), content);
    }

    /** Writes the file atomically, readable only by its owner. */
    Path write(Path file, String content) {
        try {
            Path draft =
                    Files.writeString(Files.createTempFile(requireNonNull(file.getParent()), ".draft", ""), content);
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        closeableStack.close();
    }
}
