package dev.jolm.registry;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;

/** Answers one connection with a prefix, and then with a byte at a time until the client disconnects. */
public final class TricklingServer implements AutoCloseable {
    private static final int INTERVAL_MILLIS = 50;

    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private volatile boolean requested;
    private volatile boolean disconnected;

    private TricklingServer(String prefix) throws IOException {
        new Thread(() -> serve(prefix)).start();
    }

    public static TricklingServer inHeaders() throws IOException {
        return new TricklingServer("HTTP/1.1 200 OK\r\nServer: ");
    }

    public static TricklingServer inBody() throws IOException {
        return new TricklingServer("HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n");
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    public String hostAndPort() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    public void awaitRequest() {
        await().until(() -> requested);
    }

    public void awaitDisconnect() {
        await().until(() -> disconnected);
    }

    private void serve(String prefix) {
        try (Socket client = listener.accept()) {
            client.getInputStream().read();
            client.getOutputStream().write(prefix.getBytes(US_ASCII));
            client.setSoTimeout(INTERVAL_MILLIS);
            while (!listener.isClosed() && staysOpen(client.getInputStream())) {
                client.getOutputStream().write('x');
                requested = true;
            }
        } catch (IOException reset) {
            // That is a disconnection too.
        }
        disconnected = true;
    }

    private static boolean staysOpen(InputStream request) throws IOException {
        try {
            request.readAllBytes();
            return false;
        } catch (SocketTimeoutException open) {
            return true;
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
