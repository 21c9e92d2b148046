package dev.jolm.cli.manager;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the process when a thread dies of an {@link OutOfMemoryError}, because its work would otherwise never be done.
 * The launcher's {@code -XX:+ExitOnOutOfMemoryError} does this for the heap, but not for threads and direct buffers.
 */
final class OutOfMemoryHandler implements Thread.UncaughtExceptionHandler, AutoCloseable {
    /** The same as the JVM's. */
    private static final int EXIT_CODE = 3;

    // Allocated while there is still memory.
    private final byte[] lastLine = "Terminating due to java.lang.OutOfMemoryError\n".getBytes(UTF_8);
    private final Logger log = LoggerFactory.getLogger(OutOfMemoryHandler.class);
    private final Thread.@Nullable UncaughtExceptionHandler earlier = Thread.getDefaultUncaughtExceptionHandler();

    OutOfMemoryHandler() {
        Thread.setDefaultUncaughtExceptionHandler(this);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        try {
            log.error("Thread {} failed", thread.getName(), failure);
        } finally {
            if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
                System.err.write(lastLine, 0, lastLine.length);
                System.err.flush();
                Runtime.getRuntime().halt(EXIT_CODE);
            }
        }
    }

    @Override
    public void close() {
        Thread.setDefaultUncaughtExceptionHandler(earlier);
    }
}
