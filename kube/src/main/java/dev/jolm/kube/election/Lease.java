package dev.jolm.kube.election;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One candidate's dealings with the Lease. Expiry is timed here, so the replicas' clocks need not agree. */
final class Lease {
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSX").withZone(ZoneOffset.UTC);

    private final Kube kube;
    private final Key key;
    private final Candidate candidate;
    private JsonNode seen = Json.object();
    private long seenAtNanos;

    Lease(Kube kube, Key key, Candidate candidate) {
        this.kube = kube;
        this.key = key;
        this.candidate = candidate;
    }

    /** Takes or renews it, unless another's term is running. Returns who holds it. */
    synchronized String claim() {
        Optional<KubeObject> live = kube.get(Types.LEASE, key);
        // A Lease that is deleted stays its holder's for the rest of the term.
        live.map(lease -> lease.json().path("spec")).ifPresent(this::see);
        if (!holder().isEmpty() && !isOurs() && !hasExpired()) {
            return holder();
        }
        ObjectNode spec = renewed();
        KubeObject written = live.map(lease -> replace(lease, spec))
                .orElseGet(() -> kube.create(
                        Types.LEASE,
                        Types.LEASE.newObject(key.namespace(), key.name()).set("spec", spec)));
        see(written.json().path("spec"));
        return holder();
    }

    /** Lets another take over at once. */
    synchronized void release() {
        if (isOurs()) {
            kube.get(Types.LEASE, key)
                    .filter(lease -> lease.text("/spec/holderIdentity").equals(candidate.identity()))
                    .ifPresent(lease -> replace(lease, Json.object().put("holderIdentity", "")));
        }
    }

    private ObjectNode renewed() {
        String now = MICROS.format(Instant.now());
        ObjectNode spec = Json.object()
                .put("holderIdentity", candidate.identity())
                .put("leaseDurationSeconds", candidate.term().toSeconds())
                .put("renewTime", now);
        return isOurs()
                ? spec
                : spec.put("acquireTime", now)
                        .put("leaseTransitions", seen.path("leaseTransitions").asInt(-1) + 1);
    }

    private KubeObject replace(KubeObject lease, ObjectNode spec) {
        ObjectNode patch = Json.object().set("spec", spec);
        patch.putObject("metadata").put("resourceVersion", lease.resourceVersion());
        return kube.patch(Types.LEASE, key, patch);
    }

    private void see(JsonNode spec) {
        if (!spec.equals(seen)) {
            seen = spec;
            seenAtNanos = System.nanoTime();
        }
    }

    private String holder() {
        return seen.path("holderIdentity").asText();
    }

    private boolean isOurs() {
        return holder().equals(candidate.identity());
    }

    private boolean hasExpired() {
        return System.nanoTime() - seenAtNanos
                > TimeUnit.SECONDS.toNanos(seen.path("leaseDurationSeconds").asLong());
    }
}
