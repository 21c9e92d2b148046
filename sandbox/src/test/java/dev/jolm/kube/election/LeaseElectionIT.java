package dev.jolm.kube.election;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.ApiProxy;
import java.nio.file.Path;
import java.time.Duration;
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

    private final Kube kube = SandboxExtension.sandbox().kube();
    private final Key lease = new Key(Fixtures.namespace(kube), "leader");

    @Test
    void writesEndTheMomentThatTheLeaseIsAnothers() {
        ObjectNode note = Types.CONFIG_MAP.newObject(lease.namespace(), "note");
        try (Election election = candidate(kube)) {
            Kube fenced = kube.writingWhile(election::isLeading);
            election.start(() -> true);
            eventually().ignoreExceptions().until(() -> fenced.apply(Types.CONFIG_MAP, note) != null);

            setLease("{holderIdentity: another, leaseDurationSeconds: 3600}");
            eventually().until(() -> !election.isLeading());

            assertThatThrownBy(() -> fenced.apply(Types.CONFIG_MAP, note)).hasMessageContaining("not the leader");
            assertThatThrownBy(() -> fenced.delete(Types.CONFIG_MAP, new KubeObject(note).key()))
                    .hasMessageContaining("not the leader");
            assertThat(fenced.dryRun().apply(Types.CONFIG_MAP, note).name()).isEqualTo("note");
        }
        assertThat(spec("holderIdentity")).isEqualTo("another");
    }

    @Test
    void theCachesAreCheckedAgainIfAnotherLedMeanwhile() {
        var checks = new AtomicInteger();
        try (Election election = candidate(kube)) {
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
        try (Election election = candidate(kube)) {
            election.start(() -> true);

            eventually().until(election::isLeading);
            assertThat(Duration.ofNanos(System.nanoTime() - started)).isGreaterThan(Duration.ofSeconds(2));
        }
        assertThat(spec("holderIdentity")).as("released on close").isEmpty();
    }

    @Test
    void aDeletedLeaseStaysItsHoldersUntilItWouldHaveExpired() {
        try (Election election = candidate(kube)) {
            election.start(() -> true);
            eventually().until(election::isLeading);
            long handedOver = System.nanoTime();
            setLease("{holderIdentity: another, leaseDurationSeconds: 4}");
            eventually().until(() -> !election.isLeading());

            kube.delete(Types.LEASE, lease);

            eventually().until(election::isLeading);
            assertThat(Duration.ofNanos(System.nanoTime() - handedOver)).isGreaterThan(Duration.ofSeconds(4));
        }
    }

    @Test
    void aLeaderThatCannotRenewStandsByAndLeadsAgainLater(@TempDir Path folder) throws Exception {
        var failing = new AtomicBoolean();
        try (var proxy = new ApiProxy(
                        SandboxExtension.sandbox().managerKubeconfig(),
                        (call, way) -> failing.get() ? ApiProxy.Reply.failure(403, "Forbidden") : way.forward(call),
                        () -> {});
                Kube proxied = Kube.connect(proxy.writeKubeconfig(folder));
                Election election = candidate(proxied)) {
            election.start(() -> true);
            eventually().until(election::isLeading);

            failing.set(true);
            eventually().during(Duration.ofSeconds(1)).until(() -> !election.isLeading());

            failing.set(false);
            eventually().until(election::isLeading);
        }
    }

    private Election candidate(Kube client) {
        return new Election(client, lease, new Candidate("a", LEASE_DURATION));
    }

    private void setLease(String spec) {
        kube.apply(Types.LEASE, Fixtures.object(Types.LEASE, lease.namespace(), lease.name(), "spec: " + spec), "test");
    }

    private String spec(String field) {
        return kube.get(Types.LEASE, lease).orElseThrow().text("/spec/" + field);
    }
}
