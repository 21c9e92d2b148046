package dev.jolm.registry.grpc;

import com.google.protobuf.CodedInputStream;
import dev.jolm.api.memory.MemoryAccount;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Charges each response to the current {@link MemoryAccount} before it is decoded. A blocking call decodes its
 * responses on the caller's thread.
 */
final class ResponseMemoryInterceptor implements ClientInterceptor {
    // The encoded message and its strings.
    private static final int BYTES_PER_BYTE = 3;
    // A repeated field can take two bytes on the wire, and an object in memory.
    private static final int BYTES_PER_FIELD = 100;

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        return next.newCall(
                method.toBuilder()
                        .setResponseMarshaller(new Metered<>(method.getResponseMarshaller()))
                        .build(),
                options);
    }

    private record Metered<A>(MethodDescriptor.Marshaller<A> plain) implements MethodDescriptor.Marshaller<A> {
        @Override
        public InputStream stream(A response) {
            return plain.stream(response);
        }

        @Override
        public A parse(InputStream stream) {
            try {
                MemoryAccount.borrowBuffer((long) BYTES_PER_BYTE * stream.available());
                byte[] encoded = stream.readAllBytes();
                MemoryAccount.borrowBuffer((long) BYTES_PER_BYTE * encoded.length + BYTES_PER_FIELD * fields(encoded));
                return plain.parse(new ByteArrayInputStream(encoded));
            } catch (IOException e) {
                throw Status.INTERNAL
                        .withDescription("Invalid protobuf byte sequence")
                        .withCause(e)
                        .asRuntimeException();
            }
        }

        private static long fields(byte[] encoded) throws IOException {
            CodedInputStream message = CodedInputStream.newInstance(encoded);
            long fields = 0;
            for (int tag = message.readTag(); tag != 0 && message.skipField(tag); tag = message.readTag()) {
                fields++;
            }
            return fields;
        }
    }
}
