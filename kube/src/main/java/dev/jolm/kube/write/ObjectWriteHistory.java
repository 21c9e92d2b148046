package dev.jolm.kube.write;

import dev.jolm.api.Backoff;
import dev.jolm.api.Resource;
import dev.jolm.kube.write.WriteFingerprint.Verb;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The recent successful writes of one part of one object, and their backoff. Times are in milliseconds. */
final class ObjectWriteHistory {
    /** Longer than a work queue's slowest retry, so that a history lasts as long as its write is retried. */
    private static final long WINDOW = Duration.ofMinutes(2).toMillis();

    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    /** How a write relates to the earlier ones, from most to least suspect, with the number that a window allows. */
    enum Repetition {
        /** Another client or admission undid the last write. */
        UNDONE(10),
        /** The controller returns to an earlier value. It also does that to follow an object that flaps. */
        ALTERNATING(240),
        /** Anything else, so that a loop whose values never repeat ends too. */
        NEW(2400);

        private final int limit;

        Repetition(int limit) {
            this.limit = limit;
        }
    }

    private final Verb verb;
    private final int fields;
    private final int[] counts = new int[Repetition.values().length];
    private long windowStart;
    private long lastWrite;
    private long lastAttempt;
    private int lastContent;
    private int contentBeforeLast;
    private int lastStatus;
    private String lastVersion = "";

    /** Whether the last write should still be in effect, because the controller has not overwritten it itself. */
    private boolean expectedToHold;

    /** The least suspect kind of write that is delayed; null if none is. */
    private @Nullable Repetition delayed;

    private int backoffStep;
    private boolean wasDelayed;
    private @Nullable ContestedObject report;

    ObjectWriteHistory(WriteFingerprint first, long now) {
        this.verb = first.verb();
        this.fields = first.fields();
        this.windowStart = now;
        this.lastContent = ~first.content();
        this.contentBeforeLast = lastContent;
    }

    boolean covers(WriteFingerprint write) {
        return verb == write.verb() && fields == write.fields();
    }

    boolean isExpired(long now) {
        return Math.abs(now - lastAttempt) > WINDOW;
    }

    Repetition classify(WriteFingerprint write) {
        if (verb == Verb.DELETE) {
            return expectedToHold && write.content() != lastContent ? Repetition.UNDONE : Repetition.NEW;
        }
        // A status holds timestamps, so restoring it need not repeat its content.
        if (expectedToHold
                && (write.content() == lastContent || write.replacedStatus().orElse(lastStatus) != lastStatus)) {
            return Repetition.UNDONE;
        }
        return write.content() == lastContent || write.content() == contentBeforeLast
                ? Repetition.ALTERNATING
                : Repetition.NEW;
    }

    boolean mustWait(WriteFingerprint write, long now) {
        lastAttempt = now;
        Repetition repetition = classify(write);
        if (!isDelayed(repetition) && isOverLimit(repetition, now)) {
            delayed = repetition;
            backoffStep = Math.max(backoffStep, 1);
        }
        boolean waits = isDelayed(repetition) && remaining(now).toMillis() > 0;
        wasDelayed |= waits;
        return waits;
    }

    Duration remaining(long now) {
        return BACKOFF.delay(backoffStep).minusMillis(now - lastWrite);
    }

    /** @return whether the write may have undone the controller's writes to other parts of the object */
    boolean record(WriteFingerprint write, Resource reply, long now) {
        Repetition repetition = classify(write);
        if (isDelayed(repetition)) {
            adjustBackoff(wasDelayed || isOverLimit(repetition, now));
        }
        if (now - windowStart > WINDOW) {
            windowStart = now;
            Arrays.fill(counts, 0);
        }
        counts[index(repetition)]++;
        boolean changed = write.content() != lastContent;
        if (changed) {
            contentBeforeLast = lastContent;
            lastContent = write.content();
        }
        lastStatus = verb == Verb.STATUS ? WriteFingerprint.statusOf(reply) : 0;
        lastVersion = reply.resourceVersion();
        lastWrite = now;
        lastAttempt = now;
        expectedToHold = true;
        return changed || verb == Verb.CREATE;
    }

    /** Notes a write of the controller's to another part of the object. */
    void overwrittenBy(Verb other) {
        expectedToHold &= switch (verb) {
            case CREATE -> other != Verb.DELETE;
            case DELETE -> other != Verb.CREATE;
            case UPDATE -> other != Verb.UPDATE;
            case STATUS -> true;
        };
    }

    /** The resource version that the last write resulted in. */
    String lastVersion() {
        return lastVersion;
    }

    @Nullable
    ContestedObject report() {
        return report;
    }

    void reported(ContestedObject contested) {
        report = contested;
    }

    /** The delay doubles while it is needed, and halves each time that a write lasts longer than it. */
    private void adjustBackoff(boolean needed) {
        wasDelayed = false;
        if (!needed) {
            backoffStep--;
        } else if (!BACKOFF.delay(backoffStep).equals(BACKOFF.max())) {
            backoffStep++;
        }
        if (backoffStep == 0) {
            delayed = null;
            report = null;
        }
    }

    private boolean isDelayed(Repetition repetition) {
        return delayed != null && repetition.compareTo(delayed) <= 0;
    }

    private boolean isOverLimit(Repetition repetition, long now) {
        return now - windowStart <= WINDOW && counts[index(repetition)] >= repetition.limit;
    }

    @SuppressWarnings("EnumOrdinal")
    private static int index(Repetition repetition) {
        return repetition.ordinal();
    }
}
