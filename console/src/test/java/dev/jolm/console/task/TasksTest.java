package dev.jolm.console.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.console.page.Link;
import dev.jolm.console.page.Tone;
import dev.jolm.kube.ApiException;
import dev.jolm.net.http.HttpStatusException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TasksTest {
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    private final Tasks tasks = new Tasks(now::get);
    private final AtomicInteger runs = new AtomicInteger();

    @AfterEach
    void stop() {
        tasks.close();
    }

    @Test
    void aTaskRunsOnceAndOnlyWhenConfirmed() {
        String id = offer();
        assertThatThrownBy(() -> tasks.confirmed(id)).isInstanceOf(HttpStatusException.class);

        tasks.confirm(id);
        tasks.confirm(id);

        await().until(() -> tasks.confirmed(id).outcome().isPresent());
        assertThat(runs).hasValue(1);
    }

    @Test
    void anOldReviewChangesNothing() {
        String crowdedOut = offer();
        String expired = IntStream.range(0, Tasks.MOST_KEPT)
                .mapToObj(any -> offer())
                .toList()
                .get(0);
        assertThatThrownBy(() -> tasks.confirm(crowdedOut)).hasMessageContaining("out of date");

        now.set(now.get().plus(Tasks.OFFER_LIFE).plusSeconds(1));

        assertThatThrownBy(() -> tasks.confirm(expired)).hasMessageContaining("out of date");
        assertThat(runs).hasValue(0);
    }

    @Test
    void aFailureBecomesTheOutcome() {
        var task = new Task("", Link.HUB, running -> {
            throw ApiException.conflict("it has changed");
        });

        task.run();

        assertThat(task.outcome()).map(Task.Outcome::message).contains("it has changed");
    }

    private String offer() {
        Task.Work work = running -> new Task.Outcome(Tone.good, "Run " + runs.incrementAndGet(), "", List.of());
        return tasks.offer(new Task("", Link.HUB, work))
                .href()
                .replace(Link.to("tasks").href() + "/", "");
    }
}
