package dev.jolm.testkit;

import dev.jolm.api.DaemonThreads;
import dev.jolm.api.yaml.Yaml;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Relays TCP connections on loopback to a sandbox's API server, so that a test can break them. */
public final class FaultInjectingTcpRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final Path kubeconfig;
    private final URI server;
    private final List<Socket> sockets = new ArrayList<>();
    private boolean cut;
    private volatile int silences;

    public FaultInjectingTcpRelay(Path kubeconfig) throws IOException {
        this.kubeconfig = kubeconfig;
        this.server = URI.create(Yaml.read(kubeconfig)
                .get(0)
                .json()
                .at("/clusters/0/cluster/server")
                .asText());
        background(() -> {
            while (!listener.isClosed()) {
                join(listener.accept());
            }
        });
    }

    /** Writes a kubeconfig that points to this relay. */
    public Path writeKubeconfig(Path directory) throws IOException {
        return Files.writeString(
                directory.resolve("kubeconfig"),
                Files.readString(kubeconfig)
                        .replace(server.getAuthority(), server.getHost() + ":" + listener.getLocalPort()));
    }

    /** Closes the open connections, and each new one until {@link #resume}. */
    public synchronized void cut() throws IOException {
        cut = true;
        reset();
    }

    public synchronized void resume() {
        cut = false;
    }

    /** Closes the open connections and serves new ones, as a load balancer does after its idle timeout. */
    public synchronized void reset() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    /** The open connections stay open and carry nothing more, as when a host vanishes. New ones are served. */
    public synchronized void silence() {
        silences++;
    }

    private synchronized void join(Socket near) throws IOException {
        if (cut) {
            near.close();
            return;
        }
        Socket far;
        try {
            far = new Socket(server.getHost(), server.getPort());
        } catch (IOException serverIsDown) {
            near.close();
            return;
        }
        sockets.addAll(List.of(near, far));
        pump(near, far, silences);
        pump(far, near, silences);
    }

    private void pump(Socket from, Socket to, int silencesBefore) throws IOException {
        to.setTcpNoDelay(true);
        background(() -> {
            try {
                byte[] buffer = new byte[16 << 10];
                int count;
                while ((count = from.getInputStream().read(buffer)) >= 0 && silences == silencesBefore) {
                    to.getOutputStream().write(buffer, 0, count);
                }
            } finally {
                if (silences == silencesBefore) {
                    to.close();
                }
            }
        });
    }

    private interface Traffic {
        void run() throws IOException;
    }

    private static void background(Traffic traffic) {
        DaemonThreads.named("relay")
                .newThread(() -> {
                    try {
                        traffic.run();
                    } catch (IOException closed) {
                        // That is how a connection ends.
                    }
                })
                .start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
