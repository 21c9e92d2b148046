package dev.jolm.manager.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.memory.MemoryBudgetException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OomCrashLoopGuardTest {
    private static final long HEAP = 100 << 20;
    private static final long LARGE = 10 << 20;

    @TempDir
    Path root;

    private Path cache = Path.of("");
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    @BeforeEach
    void createCache() {
        cache = root.resolve("cache");
    }

    @Test
    void anInputIsRefusedAfterThreeCrashesUntilItOrTheMemoryLimitChanges() {
        for (int i = 0; i < 3; i++) {
            crashWhileReading("v1", LARGE);
        }

        assertRefused("v1");
        assertThat(start(HEAP).read("a", "v2", () -> true)).isTrue();
        assertThat(start(HEAP).read("b", "v1", () -> true)).isTrue();
        assertThat(start(2 * HEAP).read("a", "v1", () -> true)).isTrue();
        assertRefused("v1");
    }

    @Test
    void aRefusalExpiresAndLastsLongerAfterAnotherCrash() {
        for (int i = 0; i < 3; i++) {
            crashWhileReading("v1", LARGE);
        }
        assertRefused("v1");

        now = now.plus(Duration.ofMinutes(1));
        crashWhileReading("v1", LARGE);
        assertRefused("v1");
        now = now.plus(Duration.ofMinutes(29));
        assertRefused("v1");
        now = now.plus(Duration.ofMinutes(1));

        assertThat(start(HEAP).read("a", "v1", () -> true)).isTrue();
    }

    @Test
    void killsDoNotAddUpAcrossSuccessfulReads() {
        for (int i = 0; i < 5; i++) {
            crashWhileReading("v1", LARGE);
            crashWhileReading("v1", LARGE);
            assertThat(start(HEAP).read("a", "v1", () -> {
                        MemoryAccount.borrow(LARGE);
                        return true;
                    }))
                    .isTrue();
        }
    }

    @Test
    void aCacheMissDoesNotClearTheCount() {
        for (int i = 0; i < 3; i++) {
            assertThat(start(HEAP).read("a", "v1", () -> false)).isFalse();
            crashWhileReading("v1", LARGE);
        }
        assertRefused("v1");
    }

    @Test
    void aSmallInputIsNeverSuspected() {
        for (int i = 0; i < 5; i++) {
            crashWhileReading("v1", 1 << 20);
        }

        assertThat(start(HEAP).read("a", "v1", () -> true)).isTrue();
    }

    @Test
    void anotherManagersReadIsNotACrash() {
        start(HEAP).read("a", "v1", () -> {
            MemoryAccount.borrow(LARGE);
            return start(HEAP);
        });

        assertThat(cache.resolve("crashes")).isEmptyDirectory();
    }

    @Test
    void suspectsTakeTurnsAndOtherInputsDoNotWait() throws Exception {
        crashWhileReading("one", LARGE);
        crashWhileReading("two", LARGE);
        MemoryBudgetedLoader loader = start(HEAP);
        var second = new FutureTask<>(() -> loader.read("a", "two", () -> true));
        var unsuspected = new FutureTask<>(() -> loader.read("a", "three", () -> true));

        loader.read("a", "one", () -> {
            var thread = new Thread(second);
            thread.start();
            new Thread(unsuspected).start();
            await().until(() -> unsuspected.isDone() && thread.getState() == Thread.State.TIMED_WAITING);
            return assertThat(second).isNotDone();
        });

        assertThat(second.get()).isTrue();
    }

    private void assertRefused(String input) {
        assertThatThrownBy(() -> start(HEAP).read("a", input, () -> true))
                .isInstanceOf(MemoryBudgetException.class)
                .hasMessageContainingAll("times in a row while it was reading this content", "jolm setup --memory");
    }

    private MemoryBudgetedLoader start(long heap) {
        return new MemoryBudgetedLoader(new MemoryBudget("olm", heap, 2), cache, Clock.fixed(now, ZoneOffset.UTC));
    }

    /** The next process finds the cache as it was in the middle of the read. */
    private void crashWhileReading(String input, long bytes) {
        cache = start(HEAP).read("a", input, () -> {
            MemoryAccount.borrow(bytes);
            try (Stream<Path> files = Files.list(Files.createDirectories(cache.resolve("crashes")))) {
                Path copy = Files.createTempDirectory(root, "cache");
                Path crashes = Files.createDirectory(copy.resolve("crashes"));
                for (Path file : files.toList()) {
                    Files.copy(file, crashes.resolve(file.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
                }
                return copy;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
