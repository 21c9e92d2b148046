package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ServerSocketFactory;

/** An HTTP CONNECT and SOCKS5 proxy on loopback that connects every tunnel to one loopback port. */
public final class TunnelProxy implements AutoCloseable {
    private static final int SOCKS_5 = 5;
    private static final byte SOCKS_PASSWORD = 2;

    private final ServerSocket listener;
    private final int targetPort;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile boolean refusing;

    public TunnelProxy(int targetPort) throws IOException {
        this(targetPort, ServerSocketFactory.getDefault());
    }

    /** For a proxy that is itself reached over TLS. */
    public TunnelProxy(int targetPort, ServerSocketFactory listeners) throws IOException {
        this.targetPort = targetPort;
        this.listener = listeners.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                inBackground(() -> tunnel(client));
            }
        });
    }

    public String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /** Answers each later CONNECT with 407. */
    public void refuseLogins() {
        refusing = true;
    }

    /** Each CONNECT with its headers, or {@code SOCKS [USER:PASSWORD@]HOST:PORT}. */
    public List<String> requests() {
        return requests;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }

    private void tunnel(Socket client) throws IOException {
        var in = new DataInputStream(client.getInputStream());
        OutputStream out = client.getOutputStream();
        int first = in.read();
        if (first == SOCKS_5) {
            acceptSocks(in, out);
        } else {
            acceptConnect((char) first, in, out);
        }
        try (client;
                var target = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            inBackground(() -> target.getInputStream().transferTo(out));
            in.transferTo(target.getOutputStream());
        }
    }

    private void acceptConnect(char first, DataInputStream in, OutputStream out) throws IOException {
        var head = new StringBuilder().append(first);
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        requests.add(head.toString());
        out.write(("HTTP/1.1 " + (refusing ? "407 Refused\r\nContent-Length: 0" : "200 OK") + "\r\n\r\n")
                .getBytes(UTF_8));
    }

    /** For a target that is given by name. It asks for a password if the client offers one. */
    private void acceptSocks(DataInputStream in, OutputStream out) throws IOException {
        boolean hasPassword = socksText(in).indexOf(SOCKS_PASSWORD) >= 0;
        out.write(new byte[] {SOCKS_5, hasPassword ? SOCKS_PASSWORD : 0});
        String account = "";
        if (hasPassword) {
            in.skipNBytes(1);
            account = socksText(in) + ":" + socksText(in) + "@";
            out.write(new byte[] {1, 0});
        }
        in.skipNBytes(4);
        requests.add("SOCKS " + account + socksText(in) + ":" + in.readUnsignedShort());
        out.write(new byte[] {SOCKS_5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
    }

    private static String socksText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }

    private void inBackground(Work work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // Either side may hang up at any time, which ends the work.
            }
        });
    }

    private interface Work {
        void run() throws IOException;
    }
}
