package dev.jolm.cli.terminal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Handles Ctrl-C and SIGTERM as the normal end of a long-running command, so that it can close resources in order and
 * choose its exit code, which a shutdown hook cannot. A second signal ends the process as usual.
 */
public final class ShutdownSignalHandler implements AutoCloseable {
    private final CompletableFuture<Boolean> received = new CompletableFuture<>();
    private final Map<String, Object> earlierHandlers = new ConcurrentHashMap<>();

    public ShutdownSignalHandler() {
        Runnable stop = () -> {
            close();
            received.complete(true);
        };
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(stop);
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    handlerType(), MethodHandles.dropArguments(run, 0, Object.class));
            for (String name : List.of("INT", "TERM")) {
                earlierHandlers.put(name, handle(name, handler));
            }
        } catch (ReflectiveOperationException unsupported) {
            // For example with -Xrs. The signal then ends the JVM, and shutdown hooks clean up.
        }
    }

    public void await() {
        received.join();
    }

    /** Waits for the signal, or throws a failure that comes first. */
    public void await(CompletableFuture<? extends RuntimeException> failure) {
        if (CompletableFuture.anyOf(received, failure).join() instanceof RuntimeException failed) {
            throw failed;
        }
    }

    @Override
    public void close() {
        try {
            for (Map.Entry<String, Object> earlier : earlierHandlers.entrySet()) {
                handle(earlier.getKey(), earlier.getValue());
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot restore a signal handler", e);
        }
    }

    /**
     * Uses reflection because javac's warning about this class cannot be suppressed. The JDK has no replacement for it.
     */
    private static Object handle(String name, Object handler) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        return signal.getMethod("handle", signal, handlerType())
                .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }

    private static Class<?> handlerType() throws ClassNotFoundException {
        return Class.forName("sun.misc.SignalHandler");
    }
}
