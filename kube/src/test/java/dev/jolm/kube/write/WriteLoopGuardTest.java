package dev.jolm.kube.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WriteLoopGuardTest {
    private Instant now = Instant.EPOCH;
    private final WriteLoopGuard guard = new WriteLoopGuard(() -> now);
    private int reports;

    @Test
    void theDelayDoublesUpToAMinuteAndTheOtherWriterIsLookedUpOnce() {
        assertThat(passing(100, round -> apply("a", 1))).isEqualTo(11);

        assertThat(IntStream.range(0, 9).map(round -> secondsUntilApplied()))
                .containsExactly(1, 2, 4, 8, 16, 32, 60, 60, 60);
        assertThat(reports).isOne();
    }

    @Test
    void aConflictThatHasEndedIsForgotten() {
        passing(100, round -> apply("a", 1));
        assertThat(guard.contested()).hasSize(1);

        now = now.plusSeconds(121);

        assertThat(guard.contested()).isEmpty();
        assertThat(passing(100, round -> apply("a", 1))).isEqualTo(11);
    }

    @Test
    void aClientThatUndoesTheWriteOnlyEveryFiveSecondsIsFoundToo() {
        assertThat(passing(20, round -> {
                    now = now.plusSeconds(5);
                    return apply("a", 1);
                }))
                .isLessThan(20);
    }

    @Test
    void anOccasionalRepairIsNeverDelayed() {
        assertThat(passing(500, round -> {
                    now = now.plusSeconds(20);
                    return apply("a", 1);
                }))
                .isEqualTo(500);
    }

    @Test
    void twoObjectsThatAreUndoneInTurnBothBackOff() {
        assertThat(passing(100, round -> apply(round % 2 == 0 ? "a" : "b", 1))).isEqualTo(22);
        assertThat(guard.contested()).hasSize(2);
    }

    @Test
    void twoPartsOfAnObjectThatAreUndoneTogetherBothBackOff() {
        WriteFingerprint label = WriteFingerprint.patch(object("a", 1), Yaml.object("metadata: {labels: {a: b}}"));

        assertThat(passing(100, round -> round % 2 == 0 ? apply("a", 1) : write(label, label.object())))
                .isLessThan(26);
    }

    @Test
    void loopsOfTheControllersOwnMakingEndToo() {
        assertThat(passing(1000, round -> apply("alternating", round % 2))).isEqualTo(242);
        assertThat(passing(5000, round -> apply("counting", round))).isEqualTo(2400);
        assertThat(guard.contested()).extracting(ContestedObject::cause).containsOnly(ContestedObject.Cause.Unstable);
    }

    @Test
    void aStatusFollowsSomethingThatFlapsEverySecond() {
        assertThat(passing(1000, round -> {
                    now = now.plusSeconds(1);
                    Resource next = object("a", (round + 1) % 2);
                    return write(
                            WriteFingerprint.status(
                                    object("a", round % 2), next.json().get("status")),
                            next);
                }))
                .isEqualTo(1000);
    }

    @Test
    void repeatingWhatTheControllerItselfUndidIsNoConflict() {
        Resource object = object("a", 1);
        WriteFingerprint label = WriteFingerprint.patch(object, Yaml.object("metadata: {labels: {a: b}}"));

        assertThat(passing(100, upgrade -> apply("a", upgrade) && write(label, object)))
                .isEqualTo(100);
        assertThat(passing(100, round -> {
                    KubeObject created = object("b", 1);
                    WriteFingerprint create = WriteFingerprint.create(created);
                    created.json().withObject("/metadata").put("uid", "uid" + round);
                    return write(create, created) && write(WriteFingerprint.delete(created), created);
                }))
                .isEqualTo(100);
    }

    @Test
    void manyObjectsAreNeitherDelayedNorKept() {
        assertThat(passing(9000, copy -> apply("copy" + copy, 1))).isEqualTo(9000);

        now = now.plusSeconds(121);
        apply("a", 1);

        assertThat(guard.trackedObjects()).isOne();
    }

    @Test
    void aContestedWriteIsThrownAfterTheIndependentOnes() {
        List<String> written = new ArrayList<>();
        ApiException contested = ApiException.contested("a", Duration.ofSeconds(1));

        assertThatThrownBy(() -> IndependentWriteRunner.run(
                        () -> {
                            throw contested;
                        },
                        () -> written.add("b")))
                .isSameAs(contested);
        assertThat(written).containsExactly("b");
    }

    private int secondsUntilApplied() {
        int seconds = 0;
        for (; !apply("a", 1); seconds++) {
            now = now.plusSeconds(1);
        }
        return seconds;
    }

    private static long passing(int rounds, IntPredicate write) {
        return IntStream.range(0, rounds).filter(write).count();
    }

    private boolean apply(String name, int value) {
        return write(WriteFingerprint.apply(object(name, value), "test"), object(name, value));
    }

    private boolean write(WriteFingerprint attempt, Resource reply) {
        try {
            guard.check(attempt, (write, repetition, version) -> {
                reports++;
                return ContestedObject.of(write, repetition, version, Optional.empty(), "test");
            });
        } catch (ApiException e) {
            return false;
        }
        guard.record(attempt, reply);
        return true;
    }

    private static KubeObject object(String name, int value) {
        return new KubeObject(BuiltInTypes.SERVICE
                .newObject("ns", name)
                .set("status", Json.object().put("value", value)));
    }
}
