package dev.jolm.manager.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.UserCacheDirectory;
import dev.jolm.sandbox.process.ChildProcess;
import dev.jolm.testkit.TempDirectoryCleaner;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** An earlier release of jolm, built once from this repository's history and kept in the user's cache. */
final class EarlierRelease {
    private static final Path REPOSITORY = Path.of("..").toAbsolutePath().normalize();
    private static final long TIMEOUT_MINUTES = 20;

    private final Path launcher;

    private EarlierRelease(Path launcher) {
        this.launcher = launcher;
    }

    /** The release's own launcher builds it, under a lock, unless it has done so before. */
    static EarlierRelease build(String commit, Path logs) throws IOException {
        Path checkout =
                UserCacheDirectory.path(System.getenv()).resolve("releases").resolve(commit);
        if (!Files.isDirectory(checkout)) {
            extract(commit, checkout, logs);
        }
        Path launcher = checkout.resolve("jolm");
        run(
                List.of(launcher.toString(), "--help"),
                logs,
                "Cannot build release " + commit
                        + ". The first build needs Maven and its repository. To start over, delete " + checkout);
        return new EarlierRelease(launcher);
    }

    /** Runs its manager in a process of its own, until the result is closed. */
    ChildProcess startManager(Path kubeconfig, Path directory) {
        List<String> command = List.of(
                launcher.toString(), "run", "--kubeconfig=" + kubeconfig, "--cache-dir=" + directory.resolve("cache"));
        return ChildProcess.start(command, directory, environment(), directory.resolve("manager.log"));
    }

    private static void extract(String commit, Path checkout, Path logs) throws IOException {
        Path partial = Files.createTempDirectory(Files.createDirectories(checkout.getParent()), "partial-");
        try {
            String archive = partial.resolve("source.tar").toString();
            run(
                    List.of("git", "archive", "--prefix=source/", "--output=" + archive, commit),
                    logs,
                    "Cannot read release " + commit
                            + " from Git. This test needs the full history: in a shallow clone, run git fetch --unshallow");
            run(List.of("tar", "-xf", archive, "-C", partial.toString()), logs, "Cannot unpack " + archive);
            Files.move(partial.resolve("source"), checkout, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException e) {
            // Another test run may have been quicker.
            if (!Files.isDirectory(checkout)) {
                throw e;
            }
        } finally {
            TempDirectoryCleaner.delete(partial);
        }
    }

    private static void run(List<String> command, Path logs, String failure) {
        try (ChildProcess program = ChildProcess.start(command, REPOSITORY, environment(), logs.resolve("build.log"))) {
            int status =
                    program.exit().orTimeout(TIMEOUT_MINUTES, TimeUnit.MINUTES).join();
            assertThat(status)
                    .withFailMessage(() -> failure + "\n" + program.report("exited with status " + status))
                    .isZero();
        }
    }

    private static Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.keySet().removeIf(name -> name.startsWith("JOLM_") || name.equals("KUBECONFIG"));
        return environment;
    }
}
