package dev.jolm.registry.grpc;

import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.registry.SlowTransferException;
import dev.jolm.registry.TransferRateEnforcer;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientStreamTracer;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A gRPC call whose responses must arrive at a minimum rate. Closing it cancels it, unless it has ended. */
final class MinimumRateGrpcCall<R> implements AutoCloseable {
    /** What a message counts for on top of its size. Small messages are limited by latency, not by bandwidth. */
    private static final int MESSAGE_BYTES = 4 << 10;

    private final BlockingClientCall<?, R> call;
    private final TransferRateEnforcer meter;
    /** How much of the next message the transport holds. */
    private final AtomicLong arriving = new AtomicLong();

    private boolean ended;

    <Q> MinimumRateGrpcCall(Channel channel, MethodDescriptor<Q, R> method, Q request, TransferRateEnforcer meter) {
        this.meter = meter;
        CallOptions options = CallOptions.DEFAULT.withStreamTracerFactory(new ClientStreamTracer.Factory() {
            @Override
            public ClientStreamTracer newClientStreamTracer(ClientStreamTracer.StreamInfo info, Metadata headers) {
                return new ClientStreamTracer() {
                    @Override
                    public void inboundWireSize(long bytes) {
                        meter.add(bytes);
                        arriving.addAndGet(bytes);
                    }

                    @Override
                    public void inboundMessage(int sequence) {
                        arriving.set(0);
                    }
                };
            }
        });
        this.call = ClientCalls.blockingV2ServerStreamingCall(channel, method, options, request);
    }

    /** The only response of a unary method. */
    static <Q, R> R unary(Channel channel, MethodDescriptor<Q, R> method, Q request, TransferRateEnforcer meter) {
        try (var call = new MinimumRateGrpcCall<>(channel, method, request, meter)) {
            Optional<R> response = call.next();
            if (response.isEmpty() || call.next().isPresent()) {
                throw Status.INTERNAL
                        .withDescription("it did not send exactly one response")
                        .asRuntimeException();
            }
            return response.get();
        }
    }

    /** Empty after the last response. A slow server causes the status {@code DEADLINE_EXCEEDED}. */
    Optional<R> next() {
        TransferRateEnforcer.TimedWait<Optional<R>, StatusException> read = (timeout, unit) -> {
            MemoryAccount.borrowBuffer(arriving.get());
            return Optional.ofNullable(call.read(timeout, unit));
        };
        try {
            Optional<R> response = meter.await(read);
            ended = response.isEmpty();
            meter.add(ended ? 0 : MESSAGE_BYTES);
            return response;
        } catch (SlowTransferException e) {
            throw Status.DEADLINE_EXCEEDED.withDescription(e.getMessage()).asRuntimeException();
        } catch (StatusException e) {
            meter.add(MESSAGE_BYTES);
            throw e.getStatus().asRuntimeException();
        }
    }

    @Override
    public void close() {
        if (ended) {
            return;
        }
        call.cancel("the client stopped reading", null);
        boolean interrupted = Thread.interrupted();
        try {
            // A message that was read ahead holds pooled buffers until it is delivered.
            while (call.read() != null) {}
        } catch (StatusException cancelled) {
            // This is how a cancelled call ends.
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
