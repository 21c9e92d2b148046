package dev.jolm.registry.oci;

import java.io.IOException;
import java.io.InputStream;

/** Takes a blob as it arrives, over any number of requests. Its own errors are unchecked, unlike the connection's. */
interface BlobReceiver {
    int PARTIAL_CONTENT = 206;

    /** The number of bytes so far. */
    long length();

    /** The {@code Range} header for the next request; empty to get the whole blob. */
    String nextRange();

    /** Takes the body of a successful response. */
    void receive(int status, InputStream body) throws IOException;
}
