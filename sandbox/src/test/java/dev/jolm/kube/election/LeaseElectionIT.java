package dev.jolm.kube.election;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.ApiServerTestProxy;
import dev.jolm.testkit.FaultInjectingTcpRelay;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class LeaseElectionIT {
    private static final Duration LEASE_DURATION = Duration.ofSeconds(3);

    private final KubeClient kube = SandboxExtension.sandbox().kube();
    private final ObjectKey lease = new ObjectKey(Fixtures.namespace(kube), "leader");

    @Test
    void writesEndTheMomentThatTheLeaseIsAnothers() {
        ObjectNode note = BuiltInTypes.CONFIG_MAP.newObject(lease.namespace(), "note");
        try (LeaderElection election = candidate(kube)) {
            KubeClient fenced = kube.writingWhile(election::isLeading);
            election.start(() -> true);
            eventually().ignoreExceptions().until(() -> fenced.apply(BuiltInTypes.CONFIG_MAP, note) != null);

            setLease("{holderIdentity: another, leaseDurationSeconds: 3600}");
            eventually().until(() -> !election.isLeading());

            assertThatThrownBy(() -> fenced.apply(BuiltInTypes.CONFIG_MAP, note))
                    .hasMessageContaining("not the leader");
            assertThatThrownBy(() -> fenced.delete(BuiltInTypes.CONFIG_MAP, new KubeObject(note).key()))
                    .hasMessageContaining("not the leader");
            assertThat(fenced.dryRun().apply(BuiltInTypes.CONFIG_MAP, note).name())
                    .isEqualTo("note");
        }
        assertThat(spec("holderIdentity")).isEqualTo("another");
    }

    @Test
    void theCachesAreCheckedAgainIfAnotherLedMeanwhile() {
        var checks = new AtomicInteger();
        try (LeaderElection election = candidate(kube)) {
            election.start(() -> {
                if (checks.incrementAndGet() > 1) {
                    return false;
                }
                setLease("{holderIdentity: another, leaseDurationSeconds: 1}");
                eventually().until(() -> spec("holderIdentity").equals("a"));
                String won = spec("renewTime");
                eventually().until(() -> !spec("renewTime").equals(won));
                return true;
            });

            eventually().until(() -> checks.get() > 1 || election.isLeading());
            assertThat(election.isLeading()).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2001", "2999"})
    void expiryIsTimedLocallyWhateverTheHoldersClockSays(String year) {
        setLease(
                "{holderIdentity: another, leaseDurationSeconds: 2, renewTime: '" + year + "-01-01T00:00:00.000000Z'}");
        long started = System.nanoTime();
        try (LeaderElection election = candidate(kube)) {
            election.start(() -> true);

            eventually().until(election::isLeading);
            assertThat(Duration.ofNanos(System.nanoTime() - started)).isGreaterThan(Duration.ofSeconds(2));
        }
        assertThat(spec("holderIdentity")).as("released on close").isEmpty();
    }

    @Test
    void aDeletedLeaseStaysItsHoldersUntilItWouldHaveExpired() {
        try (LeaderElection election = candidate(kube)) {
            election.start(() -> true);
            eventually().until(election::isLeading);
            long handedOver = System.nanoTime();
            setLease("{holderIdentity: another, leaseDurationSeconds: 4}");
            eventually().until(() -> !election.isLeading());

            kube.delete(BuiltInTypes.LEASE, lease);

            eventually().until(election::isLeading);
            assertThat(Duration.ofNanos(System.nanoTime() - handedOver)).isGreaterThan(Duration.ofSeconds(4));
        }
    }

    @Test
    void aRestoredLeaseThatNamesThisReplicaStaysTheLaterLeaders() {
        try (LeaderElection election = candidate(kube)) {
            election.start(() -> true);
            eventually().until(election::isLeading);
            long handedOver = System.nanoTime();
            setLease("{holderIdentity: another, leaseDurationSeconds: 3, leaseTransitions: 1}");
            eventually().until(() -> !election.isLeading());
            setLease("{holderIdentity: a, leaseDurationSeconds: 3, leaseTransitions: 0}");

            eventually().until(election::isLeading);
            assertThat(Duration.ofNanos(System.nanoTime() - handedOver)).isGreaterThan(Duration.ofSeconds(3));
        }
    }

    /** The client's own timeout would outlast this test's patience. */
    @Test
    void aRenewalIsNotHeldUpByASilentConnection(@TempDir Path folder) throws Exception {
        try (var relay = new FaultInjectingTcpRelay(SandboxExtension.sandbox().managerKubeconfig());
                KubeClient relayed = KubeClient.connect(relay.writeKubeconfig(folder));
                LeaderElection election = candidate(relayed.withTimeout(Duration.ofHours(1)))) {
            election.start(() -> true);
            eventually().until(election::isLeading);

            relay.silence();
            Instant silenced = Instant.now();

            eventually().until(() -> Instant.parse(spec("renewTime")).isAfter(silenced) && election.isLeading());
        }
    }

    @Test
    void aLeaderThatCannotRenewStandsByAndLeadsAgainLater(@TempDir Path folder) throws Exception {
        var failing = new AtomicBoolean();
        try (var proxy = new ApiServerTestProxy(
                        SandboxExtension.sandbox().managerKubeconfig(),
                        (call, way) ->
                                failing.get() ? ApiServerTestProxy.Reply.failure(403, "Forbidden") : way.forward(call),
                        () -> {});
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(folder));
                LeaderElection election = candidate(proxied)) {
            election.start(() -> true);
            eventually().until(election::isLeading);

            failing.set(true);
            eventually().during(Duration.ofSeconds(1)).until(() -> !election.isLeading());

            failing.set(false);
            eventually().until(election::isLeading);
        }
    }

    private LeaderElection candidate(KubeClient client) {
        return new LeaderElection(client, lease, new LeaderCandidate("a", LEASE_DURATION));
    }

    private void setLease(String spec) {
        kube.apply(
                BuiltInTypes.LEASE,
                Fixtures.object(BuiltInTypes.LEASE, lease.namespace(), lease.name(), "spec: " + spec),
                "test");
    }

    private String spec(String field) {
        return kube.get(BuiltInTypes.LEASE, lease).orElseThrow().text("/spec/" + field);
    }
}
