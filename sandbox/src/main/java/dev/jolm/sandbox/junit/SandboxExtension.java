package dev.jolm.sandbox.junit;

import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxException;
import dev.jolm.sandbox.SandboxOptions;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Injects a {@link Sandbox}, with CRDs and an audit log, that all tests in a JVM share. Tests must use their own
 * namespaces and names, and must not close it. If a daemon dies, each test fails with the tail of its log.
 */
public final class SandboxExtension implements ParameterResolver, BeforeEachCallback, AfterEachCallback {
    private static @Nullable Sandbox shared;
    private static @Nullable String startFailure;

    /** The shared sandbox, started on first use and stopped with the JVM. A failed start is not tried again. */
    public static synchronized Sandbox sandbox() {
        if (startFailure != null) {
            throw new IllegalStateException("the sandbox did not start: " + startFailure);
        }
        if (shared == null) {
            try {
                shared = Sandbox.start(SandboxOptions.defaults().withAudit());
            } catch (RuntimeException e) {
                startFailure = e.toString();
                throw e;
            }
        }
        return shared;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Sandbox.class;
    }

    @Override
    public Sandbox resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return sandbox();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        requireAlive();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        requireAlive();
    }

    private static void requireAlive() {
        CompletableFuture<SandboxException> failure = sandbox().failure();
        if (failure.isDone()) {
            throw new IllegalStateException(failure.join().getMessage());
        }
    }
}
