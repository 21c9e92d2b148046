package dev.jolm.registry.oci;

import dev.jolm.registry.TransferRateEnforcer;
import java.io.IOException;
import java.io.OutputStream;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** A request body that reports the progress of its upload. */
final class ProgressReportingRequestBody extends RequestBody {
    private final RequestContent content;
    private final TransferRateEnforcer meter;

    ProgressReportingRequestBody(RequestContent content, TransferRateEnforcer meter) {
        this.content = content;
        this.meter = meter;
    }

    /** The request has the header already. */
    @Override
    public @Nullable MediaType contentType() {
        return null;
    }

    @Override
    public long contentLength() throws IOException {
        return content.size();
    }

    @Override
    public void writeTo(BufferedSink connection) throws IOException {
        content.writeTo(new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int count) throws IOException {
                connection.write(bytes, offset, count);
                meter.add(count);
            }
        });
    }
}
