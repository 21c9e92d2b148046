package dev.jolm.sandbox;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Resources that are closed together, in reverse order. One thread may close them while another is still adding. */
final class CloseableStack implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CloseableStack.class);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private volatile boolean closed;

    synchronized <T extends AutoCloseable> T add(Supplier<T> opener) {
        requireOpen();
        T part = opener.get();
        open.push(part);
        return part;
    }

    /** Closes them in a shutdown hook, unless they are already closed. */
    void closeOnExit() {
        var hook = new Thread(this::close, "sandbox-stop");
        Runtime.getRuntime().addShutdownHook(hook);
        this.<AutoCloseable>add(() -> () -> {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException e) {
                LOG.trace("The JVM is already shutting down", e);
            }
        });
    }

    void requireOpen() {
        if (closed) {
            throw new SandboxException("the sandbox was stopped");
        }
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!open.isEmpty()) {
            try {
                open.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of the sandbox did not stop cleanly", e);
            }
        }
    }
}
