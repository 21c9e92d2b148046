package dev.jolm.kube.election;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.UUID;

/**
 * One replica in an election.
 *
 * @param leaseDuration how long others wait for a silent leader, in whole seconds
 */
public record LeaderCandidate(String identity, Duration leaseDuration) {
    /** Named for its host, which in a cluster is its pod, with the timing of Kubernetes' own controllers. */
    public static LeaderCandidate onThisHost() {
        return new LeaderCandidate(host() + "_" + UUID.randomUUID(), Duration.ofSeconds(15));
    }

    /** How long it writes after it last renewed. The rest of the lease duration lets requests in flight arrive. */
    Duration renewDeadline() {
        return leaseDuration.multipliedBy(2).dividedBy(3);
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
