package dev.jolm.api.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.Json;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MemoryAccountTest {
    private static final int MIB = 1 << 20;

    private final MemoryBudget budget = new MemoryBudget("olm", 20 * MIB, 2);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CountDownLatch holding = new CountDownLatch(1);
    private final CountDownLatch waiting = new CountDownLatch(1);
    private final CountDownLatch finish = new CountDownLatch(1);

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @Test
    void everyParserIsChargedAndOnlyWithinAnAccount() {
        String json = "{\"a\": [" + "{},".repeat(50_000) + "{}]}";
        List<Supplier<?>> parsers = List.of(
                () -> Yaml.read(json, "json"),
                () -> Yaml.read("a: " + "x".repeat(MIB), "long value"),
                () -> Yaml.read("- a\n".repeat(50_000), "many values"),
                () -> Yaml.json(json, "response", new ParseMemoryLimiter("a file")),
                () -> readMetered(json));

        for (Supplier<?> parser : parsers) {
            assertThat(parser.get()).isNotNull();
            assertThatThrownBy(() -> run("a", parser)).hasMessageContaining("parsing it needs more than the 6 MiB");
        }
        assertThat(budget.parseBytes()).isZero();
    }

    @Test
    void punctuationInStringsIsNotCountedAsValues() {
        assertThat(run("a", () -> readMetered("[\"\\\"" + "{,".repeat(200_000) + "\"]")))
                .isEqualTo(1);
    }

    @Test
    void aStreamOfDocumentsIsChargedOneAtATime(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("f"), ("---\na: " + "x".repeat(MIB / 4) + "\n").repeat(40));
        List<Integer> lengths = new ArrayList<>();

        run("a", () -> {
            Yaml.forEach(
                    file,
                    "f",
                    read -> lengths.add(read.json().path("a").asText().length()));
            return true;
        });

        assertThat(lengths).hasSize(40).containsOnly(MIB / 4);
    }

    @Test
    void aRefusalCannotBeSwallowed() {
        assertThatThrownBy(() -> run("a", () -> {
                    assertThatThrownBy(() -> MemoryAccount.retain(8 * MIB)).isInstanceOf(MemoryBudgetException.class);
                    return "partial content";
                }))
                .isInstanceOf(MemoryBudgetException.class);
    }

    @Test
    void onlyRetainedMemoryOutlastsTheWork() {
        try (MemoryAccount account = budget.open("a", new MemoryAccount.Listener() {})) {
            account.run(() -> {
                MemoryAccount.retain(MIB);
                MemoryAccount.borrow(MIB);
                MemoryAccount.borrowBuffer(4 * MIB);
                MemoryAccount.borrowBuffer(3 * MIB);
                return true;
            });
            assertThat(budget.contentBytesByNamespace()).containsEntry("a", (long) MIB);
        }
        assertThat(budget.contentBytesByNamespace()).isEmpty();
    }

    @Test
    void aWaitIsReportedAndCanBeInterrupted() throws Exception {
        Future<?> first = threads.submit(() -> run("a", () -> parse(5 * MIB, this::hold)));
        holding.await();
        Future<?> second = threads.submit(() -> run("b", () -> parse(5 * MIB, () -> true)));
        waiting.await();

        threads.shutdownNow();

        assertThatThrownBy(second::get).hasCauseInstanceOf(CancellationException.class);
        finish.countDown();
        first.get();
        assertThat(budget.parseBytes()).isZero();
    }

    @Test
    void aTenantParsesOneFileAtATimeOnTwoProcessors() throws Exception {
        Future<?> first = threads.submit(
                () -> run("a", () -> MemoryAccount.parserTask(this::hold).get()));
        holding.await();
        Supplier<Boolean> file = () -> MemoryAccount.parserTask(() -> true).get();
        Future<Boolean> second = threads.submit(() -> run("a", file));
        waiting.await();

        assertThat(run("b", file)).isTrue();
        assertThat(second).isNotDone();
        finish.countDown();
        first.get();
        assertThat(second.get()).isTrue();
    }

    @Test
    void evictionEndsALoadThatWaitsForASlowServer() throws Exception {
        Future<Boolean> stillInterrupted = threads.submit(() -> {
            assertThatThrownBy(() -> run("a", () -> {
                        MemoryAccount.retain(13 * MIB / 2);
                        holding.countDown();
                        assertThatThrownBy(finish::await).isInstanceOf(InterruptedException.class);
                        Thread.currentThread().interrupt();
                        throw new CancellationException();
                    }))
                    .hasMessageContainingAll("was evicted", "namespace a's share");
            return Thread.interrupted();
        });
        holding.await();

        try (MemoryAccount global = budget.open("olm", new MemoryAccount.Listener() {})) {
            global.reserve(MIB);
        }

        assertThat(stillInterrupted.get()).isFalse();
    }

    private <T> T run(String namespace, Supplier<T> work) {
        try (MemoryAccount account = budget.open(namespace, new MemoryAccount.Listener() {
            @Override
            public void waiting() {
                waiting.countDown();
            }
        })) {
            return account.run(work);
        }
    }

    private static boolean parse(long bytes, Supplier<Boolean> then) {
        try (ParseMemoryScope scope = ParseMemoryScope.open()) {
            ParseMemoryScope.charge(bytes);
            return then.get();
        }
    }

    /** Returns when the test says so, even if the thread is interrupted. */
    private boolean hold() {
        holding.countDown();
        try {
            finish.await();
            return true;
        } catch (InterruptedException e) {
            return hold();
        }
    }

    private static int readMetered(String json) {
        try (ParseMemoryScope scope = ParseMemoryScope.open()) {
            return Json.MAPPER
                    .readTree(scope.meterJson(new ByteArrayInputStream(json.getBytes(UTF_8))))
                    .size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
