package dev.jolm.registry.grpc;

import dev.jolm.api.UntrustedTextFormatter;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the response to a call, or an error status. */
final class GrpcResponseSender {
    private static final Logger LOG = LoggerFactory.getLogger(GrpcResponseSender.class);

    private GrpcResponseSender() {}

    static <M> void one(StreamObserver<M> caller, Supplier<M> answer) {
        try {
            caller.onNext(answer.get());
            caller.onCompleted();
        } catch (RuntimeException e) {
            caller.onError(status(e));
        }
    }

    /** Builds each message only when the caller is ready for it, so a slow reader holds neither memory nor a thread. */
    static <T, M> void each(StreamObserver<M> caller, Supplier<? extends Iterable<T>> items, Function<T, M> message) {
        var call = (ServerCallStreamObserver<M>) caller;
        try {
            var pump = new Pump<>(call, items.get().iterator(), message);
            call.setOnCancelHandler(() -> pump.finished = true);
            call.setOnReadyHandler(pump);
        } catch (RuntimeException e) {
            call.onError(status(e));
        }
    }

    private static StatusRuntimeException status(RuntimeException failure) {
        if (failure instanceof StatusRuntimeException status) {
            return status;
        }
        LOG.warn("Cannot answer a catalog call: {}", failure.toString());
        LOG.debug("Stack trace", failure);
        return Status.INTERNAL
                .withDescription(UntrustedTextFormatter.shorten(String.valueOf(failure.getMessage()), 1000))
                .asRuntimeException();
    }

    /** gRPC runs the handlers of one call one at a time. */
    private static final class Pump<T, M> implements Runnable {
        private final ServerCallStreamObserver<M> call;
        private final Iterator<T> items;
        private final Function<T, M> message;
        private boolean finished;

        Pump(ServerCallStreamObserver<M> call, Iterator<T> items, Function<T, M> message) {
            this.call = call;
            this.items = items;
            this.message = message;
        }

        @Override
        public void run() {
            try {
                while (!finished && call.isReady() && items.hasNext()) {
                    call.onNext(message.apply(items.next()));
                }
                if (!finished && !items.hasNext()) {
                    finished = true;
                    call.onCompleted();
                }
            } catch (RuntimeException e) {
                finished = true;
                call.onError(status(e));
            }
        }
    }
}
