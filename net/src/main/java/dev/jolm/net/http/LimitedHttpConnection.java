package dev.jolm.net.http;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.internal.HttpConnection;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Adds two limits that Jetty has no setting for. A deadline closes the connection of a client that sends or reads just
 * fast enough not to be idle. A cap on header fields stops a client from filling the heap with tiny ones.
 */
final class LimitedHttpConnection extends HttpConnection {
    private static final int MAX_HEADER_FIELDS = 2000;

    static final class Factory extends HttpConnectionFactory {
        private final Duration requestTimeout;
        private final Duration idleTimeout;

        Factory(HttpConfiguration configuration, Duration requestTimeout, Duration idleTimeout) {
            super(configuration);
            this.requestTimeout = requestTimeout;
            this.idleTimeout = idleTimeout;
        }

        @Override
        public Connection newConnection(Connector connector, EndPoint endPoint) {
            return configure(new LimitedHttpConnection(this, connector, endPoint), connector, endPoint);
        }
    }

    private final Factory limits;
    private Scheduler.@Nullable Task deadline;
    private @Nullable Thread handlerThread;
    private boolean reused;

    private LimitedHttpConnection(Factory limits, Connector connector, EndPoint endPoint) {
        super(limits.getHttpConfiguration(), connector, endPoint);
        this.limits = limits;
    }

    /** The first request's time includes the TLS handshake. */
    @Override
    public void onOpen() {
        setDeadline(limits.requestTimeout);
        super.onOpen();
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
        synchronized (this) {
            if (handlerThread == null) {
                clearDeadline();
            }
        }
        super.onClose(cause);
    }

    @Override
    protected RequestHandler newRequestHandler() {
        return new RequestHandler() {
            private int fields;

            @Override
            public void startRequest(String method, String uri, HttpVersion version) {
                fields = 0;
                beginRequest();
                super.startRequest(method, uri, version);
            }

            @Override
            public void parsedHeader(HttpField field) {
                count();
                super.parsedHeader(field);
            }

            @Override
            public void parsedTrailer(HttpField field) {
                count();
                super.parsedTrailer(field);
            }

            private void count() {
                if (++fields > MAX_HEADER_FIELDS) {
                    throw new HttpException.RuntimeException(HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431);
                }
            }
        };
    }

    private synchronized void beginRequest() {
        if (reused) {
            setDeadline(limits.requestTimeout);
        }
    }

    /** From now on the deadline also interrupts this thread. */
    synchronized void beginHandling() {
        handlerThread = Thread.currentThread();
    }

    synchronized void endHandling() {
        handlerThread = null;
        Thread.interrupted();
        reused = true;
        setDeadline(limits.idleTimeout.plus(limits.requestTimeout));
    }

    synchronized void setDeadline(Duration fromNow) {
        clearDeadline();
        if (handlerThread != null || getEndPoint().isOpen()) {
            deadline = getConnector().getScheduler().schedule(this::expire, fromNow);
        }
    }

    synchronized void clearDeadline() {
        if (deadline != null) {
            deadline.cancel();
            deadline = null;
        }
    }

    private void expire() {
        // Close the underlying socket, because a TLS shutdown would wait for the client.
        EndPoint socket = getEndPoint() instanceof EndPoint.Wrapper tls ? tls.unwrap() : getEndPoint();
        socket.close(new TimeoutException("the request timed out"));
        synchronized (this) {
            if (handlerThread != null) {
                handlerThread.interrupt();
            }
        }
    }
}
