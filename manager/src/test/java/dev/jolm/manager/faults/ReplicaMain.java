package dev.jolm.manager.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.kube.KubeClient;
import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.manager.Manager;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.registry.oci.RegistrySettings;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Like {@code jolm run --leader-elect}, with a short Lease and a socket that tells each caller the manager's state. */
final class ReplicaMain {
    static final String KUBECONFIG = "kubeconfig";
    static final String CACHE = "cache";
    static final String STATE_SOCKET = "state";
    private static final Duration LEASE = Duration.ofSeconds(4);

    enum ReplicaState {
        STARTING,
        STANDBY,
        RECONCILING,
        IDLE
    }

    private ReplicaMain() {}

    /** Takes the replica's identity, and finds its files in the working directory. */
    public static void main(String[] args) throws IOException {
        Manager manager = Manager.start(
                KubeClient.connect(Path.of(KUBECONFIG).toAbsolutePath()),
                ManagerSettings.defaults(RegistrySettings.of(Path.of(CACHE).toAbsolutePath()))
                        .withCandidate(new LeaderCandidate(args[0], LEASE)));
        Files.deleteIfExists(Path.of(STATE_SOCKET));
        try (var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(STATE_SOCKET));
            while (true) {
                try (SocketChannel caller = listener.accept()) {
                    caller.write(UTF_8.encode(stateOf(manager).name()));
                } catch (IOException callerHasGone) {
                    // The next caller gets its answer.
                }
            }
        }
    }

    private static ReplicaState stateOf(Manager manager) {
        if (manager.isLeading()) {
            return manager.isIdle() ? ReplicaState.IDLE : ReplicaState.RECONCILING;
        }
        return manager.ready().isDone() ? ReplicaState.STANDBY : ReplicaState.STARTING;
    }
}
