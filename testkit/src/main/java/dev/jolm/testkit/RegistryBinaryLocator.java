package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.jolm.api.UserCacheDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds the Distribution project's registry binary on {@code PATH}, or else fetches Debian's package once. */
final class RegistryBinaryLocator {
    private static final String NAME = "docker-registry";

    private RegistryBinaryLocator() {}

    /** Skips the test if the binary cannot be obtained on this machine, unless {@code CI} is true. */
    static synchronized Path find() throws IOException {
        Optional<Path> installed = onPath(NAME).or(() -> onPath("registry"));
        if (installed.isPresent()) {
            return installed.get();
        }
        Path cached =
                UserCacheDirectory.path(System.getenv()).resolve("testkit").resolve(NAME);
        if (!Files.isExecutable(cached)) {
            String problem = "this test needs an image registry; put docker-registry or registry on PATH";
            if (onPath("apt-get").isEmpty() || onPath("dpkg-deb").isEmpty()) {
                Assumptions.assumeTrue("true".equals(System.getenv("CI")), problem);
                throw new IOException(problem);
            }
            fetch(cached);
        }
        return cached;
    }

    /** Apt is given a private state directory, so this needs no root and changes nothing else. */
    private static void fetch(Path target) throws IOException {
        Path work = Files.createTempDirectory(Files.createDirectories(requireNonNull(target.getParent())), "apt");
        try {
            Files.createDirectories(work.resolve("lists/partial"));
            String lists = "-oDir::State::Lists=" + work.resolve("lists");
            String cache = "-oDir::Cache=" + work;
            run(work, "apt-get", lists, cache, "update");
            run(work, "apt-get", lists, cache, "download", NAME);
            try (Stream<Path> files = Files.list(work)) {
                Path archive = files.filter(file -> file.toString().endsWith(".deb"))
                        .findFirst()
                        .orElseThrow();
                run(work, "dpkg-deb", "-x", archive.toString(), "root");
            }
            Files.move(work.resolve("root/usr/bin").resolve(NAME), target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            TempDirectoryCleaner.delete(work);
        }
    }

    private static void run(Path directory, String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("cannot fetch " + NAME + "; put it on PATH. " + command[0] + " said:\n" + output);
        }
    }

    static Optional<Path> onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(directory -> Path.of(directory, program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
