package dev.jolm.manager.election;

import dev.jolm.api.DaemonThreads;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.testing.ManagerExtension;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A replica's way to the API server, which a test can cut. */
final class Link implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final URI server = URI.create(ManagerExtension.kube().server());
    private final List<Socket> sockets = new ArrayList<>();
    private boolean cut;

    Link() throws IOException {
        background(() -> {
            while (!listener.isClosed()) {
                join(listener.accept());
            }
        });
    }

    KubeClient connect(Path folder) throws IOException {
        return KubeClient.connect(Files.writeString(
                folder.resolve("kubeconfig"),
                Files.readString(ManagerExtension.sandbox().managerKubeconfig())
                        .replace(server.getAuthority(), server.getHost() + ":" + listener.getLocalPort())));
    }

    synchronized void cut() throws IOException {
        cut = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    synchronized void mend() {
        cut = false;
    }

    private synchronized void join(Socket near) throws IOException {
        if (cut) {
            near.close();
            return;
        }
        var far = new Socket(server.getHost(), server.getPort());
        sockets.addAll(List.of(near, far));
        pump(near, far);
        pump(far, near);
    }

    private static void pump(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        background(() -> {
            try (to) {
                from.getInputStream().transferTo(to.getOutputStream());
            }
        });
    }

    private interface Traffic {
        void run() throws IOException;
    }

    private static void background(Traffic traffic) {
        DaemonThreads.named("link")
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
