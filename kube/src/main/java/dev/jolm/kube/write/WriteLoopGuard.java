package dev.jolm.kube.write;

import dev.jolm.api.Hashes;
import dev.jolm.api.Resource;
import dev.jolm.kube.ApiException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Backs off from writes that keep being repeated. It keeps only hashes, and only of the last few minutes. */
final class WriteLoopGuard {

    /** Finds out and announces who else writes an object. Called once each time that a backoff begins. */
    interface Reporter {
        /** @param lastVersion the resource version that the previous write resulted in */
        ContestedObject report(WriteFingerprint write, ObjectWriteHistory.Repetition repetition, String lastVersion);
    }

    private final InstantSource clock;

    /** Least recently used first. Guarded by this, as the histories are. */
    private final Map<Long, List<ObjectWriteHistory>> byObject = new LinkedHashMap<>(16, 0.75f, true);

    WriteLoopGuard(InstantSource clock) {
        this.clock = clock;
    }

    /** @throws ApiException that {@linkplain ApiException#isContested is contested}, if the write must wait */
    void check(WriteFingerprint write, Reporter reporter) {
        long id = id(write);
        ObjectWriteHistory history;
        ObjectWriteHistory.Repetition repetition;
        String lastVersion;
        Duration remaining;
        ContestedObject report;
        synchronized (this) {
            long now = clock.millis();
            history = find(byObject.getOrDefault(id, List.of()), write);
            if (history == null || history.isExpired(now) || !history.mustWait(write, now)) {
                return;
            }
            repetition = history.classify(write);
            lastVersion = history.lastVersion();
            remaining = history.remaining(now);
            report = history.report();
        }
        if (report == null) {
            // This makes a request, so it must not hold the lock.
            report = reporter.report(write, repetition, lastVersion);
            synchronized (this) {
                history.reported(report);
            }
        }
        throw ApiException.contested(report.message(), remaining);
    }

    /** Only writes that succeeded count. A failed one changes nothing, so it cannot cause the next. */
    void record(WriteFingerprint write, Resource reply) {
        long id = id(write);
        synchronized (this) {
            long now = clock.millis();
            forgetExpired(now);
            List<ObjectWriteHistory> histories = byObject.computeIfAbsent(id, unused -> new ArrayList<>(1));
            histories.removeIf(history -> history.isExpired(now));
            ObjectWriteHistory history = find(histories, write);
            if (history == null) {
                history = new ObjectWriteHistory(write, now);
                histories.add(history);
            }
            if (history.record(write, reply, now)) {
                histories.stream()
                        .filter(other -> !other.covers(write))
                        .forEach(other -> other.overwrittenBy(write.verb()));
            }
        }
    }

    synchronized List<ContestedObject> contested() {
        long now = clock.millis();
        forgetExpired(now);
        return byObject.values().stream()
                .flatMap(List::stream)
                .filter(history -> !history.isExpired(now))
                .flatMap(history -> Stream.ofNullable(history.report()))
                .toList();
    }

    synchronized int trackedObjects() {
        return byObject.size();
    }

    private void forgetExpired(long now) {
        Iterator<List<ObjectWriteHistory>> oldest = byObject.values().iterator();
        while (oldest.hasNext() && oldest.next().stream().allMatch(history -> history.isExpired(now))) {
            oldest.remove();
        }
    }

    private static @Nullable ObjectWriteHistory find(List<ObjectWriteHistory> histories, WriteFingerprint write) {
        return histories.stream()
                .filter(history -> history.covers(write))
                .findFirst()
                .orElse(null);
    }

    private static long id(WriteFingerprint write) {
        Resource object = write.object();
        String identity =
                String.join("/", object.gvk().group(), object.kind(), object.namespace(), write.trackedName());
        return Long.parseUnsignedLong(Hashes.sha256(identity), 0, 16, 16);
    }
}
