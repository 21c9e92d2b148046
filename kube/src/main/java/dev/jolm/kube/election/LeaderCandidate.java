package dev.jolm.kube.election;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.UUID;

/**
 * One replica in an election.
 *
 * @param leaseDuration how long others wait for a leader that stops renewing, in whole seconds
 */
public record LeaderCandidate(String identity, Duration leaseDuration) {
    /** Named after the host, which in a cluster is the pod, with the same timing as Kubernetes' own controllers. */
    public static LeaderCandidate onThisHost() {
        return new LeaderCandidate(host() + "_" + UUID.randomUUID(), Duration.ofSeconds(15));
    }

    /** How long it may write after its last renewal. The rest of the lease duration lets in-flight requests finish. */
    Duration renewDeadline() {
        return leaseDuration.multipliedBy(2).dividedBy(3);
    }

    /** A renewal is two requests. If one is lost on a dead connection, there is time to renew on a new one. */
    Duration requestTimeout() {
        return renewDeadline().dividedBy(2);
    }

    Duration retryPeriod() {
        return leaseDuration.multipliedBy(2).dividedBy(15);
    }

    private static String host() {
        try {
            String named = System.getenv("HOSTNAME");
            return named == null ? InetAddress.getLocalHost().getHostName() : named;
        } catch (UnknownHostException e) {
            return "unknown";
        }
    }
}
