package dev.jolm.registry.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a container of any image running, so that another container in its pod can read its files through {@code
 * /proc}.
 *
 * <p>Bundle images contain no executable, and the only static one in jolm's image is the C library's dynamic loader.
 * When told to load a terminal that nothing writes to, the loader blocks forever, before it reads any file or
 * environment variable of the image.
 */
public final class IdleContainer {
    /** Where all containers of the pod mount one empty volume. */
    public static final String SHARED = "/jolm-helper";

    private static final String PROGRAM = SHARED + "/idle";

    public static final List<String> COMMAND = List.of(PROGRAM, "/dev/ptmx");

    private static final Pattern LOADER = Pattern.compile("(?m)\\s(/\\S*/ld(?:64)?[-.][^/\\s]*)$");
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

    private IdleContainer() {}

    /** Copies this process's own loader to the shared volume. */
    public static void prepare() throws IOException {
        Matcher loader = LOADER.matcher(Files.readString(Path.of("/proc/self/maps")));
        if (!loader.find()) {
            throw new InputException("this JVM has no dynamic loader; use jolm's own image as the helper");
        }
        Path program = Path.of(PROGRAM);
        Files.copy(Path.of(loader.group(1)), program, StandardCopyOption.REPLACE_EXISTING);
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("r-xr-xr-x"));
    }

    /** Waits for the container to start, which includes the node's image pull, and returns its root directory. */
    public static Path awaitRoot() throws IOException, InterruptedException {
        while (true) {
            try (Stream<Path> processes = Files.list(Path.of("/proc"))) {
                Optional<Path> found = processes.filter(IdleContainer::isIdle).findFirst();
                if (found.isPresent()) {
                    return found.get().resolve("root");
                }
            }
            Thread.sleep(LOOK_AGAIN.toMillis());
        }
    }

    private static boolean isIdle(Path process) {
        try {
            return new String(Files.readAllBytes(process.resolve("cmdline")), UTF_8).startsWith(PROGRAM + "\0");
        } catch (IOException noProcess) {
            return false;
        }
    }
}
