package dev.jolm.client.takeover;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.time.Instant;

/** Detects a running manager by its Lease, wherever its process is. */
final class ManagerLease {
    private static final Duration STALE = Duration.ofMinutes(1);

    private ManagerLease() {}

    static boolean isHeld(KubeClient kube, String namespace) {
        return kube.get(BuiltInTypes.LEASE, new ObjectKey(namespace, Labels.MANAGER_NAME))
                .filter(lease -> !lease.text("/spec/holderIdentity").isEmpty())
                .map(lease -> lease.text("/spec/renewTime"))
                .filter(renewed ->
                        !renewed.isEmpty() && Instant.parse(renewed).plus(STALE).isAfter(Instant.now()))
                .isPresent();
    }
}
