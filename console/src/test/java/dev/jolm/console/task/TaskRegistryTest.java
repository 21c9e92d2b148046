package dev.jolm.console.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.StatusColor;
import dev.jolm.kube.ApiException;
import dev.jolm.net.http.HttpStatusException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TaskRegistryTest {
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    private final TaskRegistry taskRegistry = new TaskRegistry(now::get);
    private final AtomicInteger runs = new AtomicInteger();

    @AfterEach
    void stop() {
        taskRegistry.close();
    }

    @Test
    void aTaskRunsOnceAndOnlyWhenConfirmed() {
        String id = offer();
        assertThatThrownBy(() -> taskRegistry.confirmed(id)).isInstanceOf(HttpStatusException.class);

        taskRegistry.confirm(id);
        taskRegistry.confirm(id);

        await().until(() -> taskRegistry.confirmed(id).outcome().isPresent());
        assertThat(runs).hasValue(1);
    }

    @Test
    void anOldReviewChangesNothing() {
        String crowdedOut = offer();
        String expired = IntStream.range(0, TaskRegistry.MAX_KEPT)
                .mapToObj(any -> offer())
                .toList()
                .get(0);
        assertThatThrownBy(() -> taskRegistry.confirm(crowdedOut)).hasMessageContaining("out of date");

        now.set(now.get().plus(TaskRegistry.OFFER_TTL).plusSeconds(1));

        assertThatThrownBy(() -> taskRegistry.confirm(expired)).hasMessageContaining("out of date");
        assertThat(runs).hasValue(0);
    }

    @Test
    void aFailureBecomesTheOutcome() {
        var task = new ConfirmableTask("", ConsoleLink.HUB, running -> {
            throw ApiException.conflict("it has changed");
        });

        task.run();

        assertThat(task.outcome()).map(ConfirmableTask.Outcome::message).contains("it has changed");
    }

    private String offer() {
        ConfirmableTask.Work work = running ->
                new ConfirmableTask.Outcome(StatusColor.good, "Run " + runs.incrementAndGet(), "", List.of());
        return taskRegistry
                .offer(new ConfirmableTask("", ConsoleLink.HUB, work))
                .href()
                .replace(ConsoleLink.to("tasks").href() + "/", "");
    }
}
