package dev.jolm.registry.grpc;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.ConnectionErrorFormatter;
import dev.jolm.registry.EgressPolicy;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A connection to a catalog server that reconnects until it is closed. Thread-safe. */
public final class GrpcCatalogClient implements AutoCloseable {
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(2);
    private static final Duration GREETING_TIMEOUT = Duration.ofSeconds(20);

    /** The states of a gRPC connection, named as in a CatalogSource's status. */
    public enum Connectivity {
        IDLE,
        CONNECTING,
        READY,
        TRANSIENT_FAILURE,
        SHUTDOWN
    }

    /**
     * The state of the connection.
     *
     * @param error why the last attempt failed, with a remedy; empty while ready and before the first failure
     * @param connections how many times it has become ready; the server may have new content each time
     */
    public record State(Connectivity connectivity, String error, int connections) {
        public boolean ready() {
            return connectivity == Connectivity.READY;
        }
    }

    private final String address;
    private final ManagedChannel channel;
    private final Runnable onStateChange;
    private final Duration greetingTimeout;
    private final ScheduledFuture<?> retries;

    // Changed only on the event loop.
    private volatile State state = new State(Connectivity.CONNECTING, "", 0);
    private long connectingSince = System.nanoTime();

    GrpcCatalogClient(
            String address, Runnable onStateChange, Map<String, String> environment, Duration greetingTimeout) {
        this(
                address,
                onStateChange,
                GrpcChannelFactory.open(address, environment, EgressPolicy.ANYWHERE),
                greetingTimeout);
    }

    private GrpcCatalogClient(
            String address, Runnable onStateChange, ManagedChannel channel, Duration greetingTimeout) {
        this.address = address;
        this.onStateChange = onStateChange;
        this.greetingTimeout = greetingTimeout;
        this.channel = channel;
        long interval = RETRY_INTERVAL.toMillis();
        this.retries = GrpcChannelFactory.EVENT_LOOP.scheduleWithFixedDelay(
                this::retry, interval, interval, TimeUnit.MILLISECONDS);
        GrpcChannelFactory.EVENT_LOOP.execute(this::observe);
    }

    /**
     * Starts connecting and returns immediately.
     *
     * @param onStateChange runs after each change of {@link #state()}; it must not block
     * @throws RegistryException if the address is not {@code HOST:PORT}, or is blocked
     */
    public static GrpcCatalogClient connect(String address, Runnable onStateChange) {
        return new GrpcCatalogClient(address, onStateChange, System.getenv(), GREETING_TIMEOUT);
    }

    /** Like {@link #connect(String, Runnable)}, but restricted to the allowed addresses. */
    public static GrpcCatalogClient connect(String address, EgressPolicy egressPolicy, Runnable onStateChange) {
        return new GrpcCatalogClient(
                address,
                onStateChange,
                GrpcChannelFactory.open(address, System.getenv(), egressPolicy),
                GREETING_TIMEOUT);
    }

    /** Reads a catalog once, without a proxy, from a server that is known to be up. See {@link #load}. */
    public static CatalogLoadResult readOnce(String address, EgressPolicy egressPolicy, DiskSpool spool) {
        ManagedChannel channel = GrpcChannelFactory.open(address, Map.of(), egressPolicy);
        try {
            return new GrpcCatalogDownloader(address, channel, spool, GrpcCatalogDownloader.Limits.DEFAULT).run();
        } finally {
            channel.shutdownNow();
        }
    }

    public State state() {
        State seen = state;
        return channel.isShutdown() ? new State(Connectivity.SHUTDOWN, "", seen.connections) : seen;
    }

    /**
     * Reads the whole catalog. Inline manifests go to the spool, which must outlive the result.
     *
     * @throws RegistryException if the server is unreachable, disconnects or exceeds a limit
     */
    public CatalogLoadResult load(DiskSpool spool) {
        return new GrpcCatalogDownloader(address, channel, spool, GrpcCatalogDownloader.Limits.DEFAULT).run();
    }

    @Override
    public void close() {
        retries.cancel(false);
        channel.shutdownNow();
    }

    private void observe() {
        ConnectivityState now = channel.getState(/* requestConnection= */ true);
        switch (now) {
            case SHUTDOWN -> {
                return;
            }
            case READY -> publish(new State(Connectivity.READY, "", state.connections + 1));
            case TRANSIENT_FAILURE -> probeError();
            case IDLE, CONNECTING -> {
                connectingSince = System.nanoTime();
                if (state.ready()) {
                    publish(new State(Connectivity.CONNECTING, "", state.connections));
                }
            }
        }
        channel.notifyWhenStateChanged(now, () -> GrpcChannelFactory.EVENT_LOOP.execute(this::observe));
    }

    /** gRPC's own backoff grows to two minutes, and it waits forever for a server that accepts but never responds. */
    private void retry() {
        ConnectivityState now = channel.getState(/* requestConnection= */ true);
        boolean waitedLong = System.nanoTime() - connectingSince > greetingTimeout.toNanos();
        if (now == ConnectivityState.CONNECTING && waitedLong) {
            fail("it does not respond");
            channel.enterIdle();
        } else if (now == ConnectivityState.TRANSIENT_FAILURE && waitedLong) {
            // This state hides the underlying connection attempts, one of which may hang.
            channel.enterIdle();
        } else if (now == ConnectivityState.TRANSIENT_FAILURE) {
            channel.resetConnectBackoff();
        }
    }

    /** A channel reports why it is down only by failing a call, which it does immediately. */
    private void probeError() {
        var call = HealthGrpc.newFutureStub(channel)
                .withDeadlineAfter(greetingTimeout)
                .check(HealthCheckRequest.getDefaultInstance());
        var callback = new FutureCallback<Object>() {
            @Override
            public void onSuccess(@Nullable Object recovered) {}

            @Override
            public void onFailure(Throwable failure) {
                if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
                    fail(describe(Status.fromThrowable(failure)));
                }
            }
        };
        Futures.addCallback(call, callback, GrpcChannelFactory.EVENT_LOOP);
    }

    static String describe(Status status) {
        Throwable cause = status.getCause();
        return cause == null
                ? UntrustedTextFormatter.shorten(
                        UntrustedTextFormatter.oneLine(Objects.toString(
                                status.getDescription(), status.getCode().name())),
                        300)
                : ConnectionErrorFormatter.describe(cause);
    }

    private void fail(String cause) {
        String error = "cannot connect to " + address + ": " + cause
                + "; check that a catalog server listens there and speaks gRPC without TLS";
        publish(new State(Connectivity.TRANSIENT_FAILURE, error, state.connections));
    }

    private void publish(State next) {
        if (!next.equals(state)) {
            state = next;
            onStateChange.run();
        }
    }
}
