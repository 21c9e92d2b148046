package dev.jolm.registry.oci;

import com.google.common.io.ByteSource;
import dev.jolm.registry.TransferRateEnforcer;
import java.io.IOException;
import java.io.InputStream;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** A request body that reports the progress of its upload. */
final class ProgressReportingRequestBody extends RequestBody {
    private static final int BUFFER_BYTES = 16 << 10;

    private final ByteSource content;
    private final TransferRateEnforcer meter;

    ProgressReportingRequestBody(ByteSource content, TransferRateEnforcer meter) {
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
        try (InputStream in = content.openStream()) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                connection.write(buffer, 0, count);
                meter.add(count);
            }
        }
    }
}
