package dev.jolm.kube.election;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The Lease lock for fabric8's elector. With fabric8's own lock, a replica takes over a live leader's Lease if its
 * clock is ahead or the Lease is deleted. This one measures expiry on the local clock, as client-go does, and remembers
 * a deleted Lease. The elector makes one call at a time.
 */
final class LeaseLock implements Lock {
    private static final DateTimeFormatter MICRO_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    interface Observer {
        /** @param requestedAtNanos when the attempt began, which is before any other replica can have seen its result */
        void renewed(long requestedAtNanos);

        void heldBy(String other);

        void failed(Throwable failure);
    }

    private final KubeClient kube;
    private final ObjectKey key;
    private final String identity;
    private final Observer observer;

    private Optional<String> resourceVersion = Optional.empty();
    private JsonNode seen = Json.object();
    private long seenAtNanos;
    private long requestedAtNanos;

    LeaseLock(KubeClient kube, ObjectKey key, String identity, Observer observer) {
        this.kube = kube;
        this.key = key;
        this.identity = identity;
        this.observer = observer;
    }

    @Override
    public @Nullable LeaderElectionRecord get(KubernetesClient unused) {
        return guarded(this::read).orElse(null);
    }

    private Optional<LeaderElectionRecord> read() {
        requestedAtNanos = System.nanoTime();
        Optional<KubeObject> live = kube.get(BuiltInTypes.LEASE, key);
        resourceVersion = live.map(KubeObject::resourceVersion);
        live.filter(lease -> !isRolledBack(lease.json().path("spec"))).ifPresent(this::observe);
        if (seen.isEmpty()) {
            return Optional.empty();
        }
        if (!holder().isEmpty() && !isOurs()) {
            observer.heldBy(holder());
        }
        ZonedDateTime renewed = ZonedDateTime.now(ZoneOffset.UTC).minusNanos(System.nanoTime() - seenAtNanos);
        return Optional.of(new LeaderElectionRecord(
                holder(),
                Duration.ofSeconds(seen.path("leaseDurationSeconds").asLong()),
                KubeTimeFormat.parse(seen.path("acquireTime").asText())
                        .orElse(Instant.EPOCH)
                        .atZone(ZoneOffset.UTC),
                renewed,
                seen.path("leaseTransitions").asInt()));
    }

    @Override
    public void create(KubernetesClient unused, LeaderElectionRecord wanted) {
        update(unused, wanted);
    }

    @Override
    public void update(KubernetesClient unused, LeaderElectionRecord wanted) {
        guarded(() -> {
            write(wanted);
            return wanted;
        });
    }

    private void write(LeaderElectionRecord wanted) {
        String holder = Objects.toString(wanted.getHolderIdentity(), "");
        if (holder.isEmpty() && resourceVersion.isEmpty()) {
            // Do not recreate a deleted Lease just to release it.
            return;
        }
        ObjectNode lease = BuiltInTypes.LEASE.newObject(key.namespace(), key.name());
        resourceVersion.ifPresent(version -> lease.withObject("/metadata").put("resourceVersion", version));
        lease.putObject("spec")
                .put("holderIdentity", holder)
                .put("leaseDurationSeconds", wanted.getLeaseDuration().toSeconds())
                .put("acquireTime", MICRO_TIME.format(wanted.getAcquireTime()))
                .put("renewTime", MICRO_TIME.format(wanted.getRenewTime()))
                .put("leaseTransitions", wanted.getLeaderTransitions());
        observe(
                resourceVersion.isEmpty()
                        ? kube.create(BuiltInTypes.LEASE, lease)
                        : kube.patch(BuiltInTypes.LEASE, key, lease));
        if (isOurs()) {
            observer.renewed(requestedAtNanos);
        }
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public String describe() {
        return "Lease " + key;
    }

    /** Whether this replica held the Lease when it was last read. */
    boolean isOurs() {
        return holder().equals(identity);
    }

    private String holder() {
        return seen.path("holderIdentity").asText();
    }

    /**
     * An etcd restore can bring back a Lease that is free or names this replica, while a later leader is still running.
     * Like a deleted Lease, it stays that leader's until it would have expired.
     */
    private boolean isRolledBack(JsonNode spec) {
        return Set.of("", identity).contains(spec.path("holderIdentity").asText())
                && !holder().isEmpty()
                && !isOurs()
                && spec.path("leaseTransitions").asInt()
                        < seen.path("leaseTransitions").asInt();
    }

    private void observe(KubeObject lease) {
        JsonNode spec = lease.json().path("spec");
        if (!spec.equals(seen)) {
            seen = spec;
            seenAtNanos = System.nanoTime();
        }
    }

    /** The elector retries after its own exception type. Any other exception would stop it permanently. */
    private <T> T guarded(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            if (!(e instanceof ApiException rejected && rejected.isConflict())) {
                observer.failed(e);
            }
            throw new KubernetesClientException(describe(), e);
        } catch (Error e) {
            DaemonThreads.reportUncaught(e);
            throw new KubernetesClientException(describe(), e);
        }
    }
}
