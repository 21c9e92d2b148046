package dev.jolm.registry.oci;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The body of a request. It is produced again for each attempt, so it need not be held anywhere. */
interface RequestContent {
    long size() throws IOException;

    void writeTo(OutputStream out) throws IOException;

    static RequestContent of(ByteSource source) {
        return new RequestContent() {
            @Override
            public long size() throws IOException {
                return source.size();
            }

            @Override
            public void writeTo(OutputStream out) throws IOException {
                try (InputStream in = source.openStream()) {
                    in.transferTo(out);
                }
            }
        };
    }
}
