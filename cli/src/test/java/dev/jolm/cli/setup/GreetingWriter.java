package dev.jolm.cli.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A client that keeps creating, changing and labelling Greetings through both versions, and notes what was accepted. */
final class GreetingWriter implements AutoCloseable {
    static final String NAMESPACE = "default";

    /** For each Greeting, the last value that was accepted, and those of later requests that may have taken effect. */
    final Map<String, Set<String>> expected = new ConcurrentHashMap<>();

    final Map<ApiType, AtomicInteger> accepted =
            Map.of(GreeterOperator.V1, new AtomicInteger(), GreeterOperator.V2, new AtomicInteger());
    final Map<ApiType, AtomicInteger> rejected =
            Map.of(GreeterOperator.V1, new AtomicInteger(), GreeterOperator.V2, new AtomicInteger());

    private static final int MOST_OBJECTS = 60;

    private final KubeClient kube;
    private final Random random = new Random(1);
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private int writes;

    GreetingWriter(KubeClient kube) {
        this.kube = kube;
        var unused = thread.scheduleWithFixedDelay(this::write, 0, 10, TimeUnit.MILLISECONDS);
    }

    /** Half of the objects keep their first value, so that a later write cannot hide its loss. */
    private void write() {
        ApiType type = random.nextBoolean() ? GreeterOperator.V1 : GreeterOperator.V2;
        int number = random.nextInt(MOST_OBJECTS);
        String name = "greeting-" + number;
        String value = "person-" + writes++;
        ObjectNode spec = Json.object().put(type.equals(GreeterOperator.V1) ? "name" : "recipient", value);
        boolean labels = expected.containsKey(name) && (number % 2 == 0 || random.nextBoolean());
        try {
            if (labels) {
                ObjectNode patch = Json.object();
                patch.withObject("/metadata/labels").put("write", value);
                kube.patch(type, new ObjectKey(NAMESPACE, name), patch);
            } else {
                if (expected.containsKey(name)) {
                    expected.get(name).add(value);
                    kube.patch(
                            type, new ObjectKey(NAMESPACE, name), Json.object().set("spec", spec));
                } else {
                    kube.create(type, type.newObject(NAMESPACE, name).set("spec", spec));
                }
                expected.put(name, ConcurrentHashMap.newKeySet());
                expected.get(name).add(value);
            }
            accepted.get(type).incrementAndGet();
        } catch (ApiException e) {
            rejected.get(type).incrementAndGet();
        }
    }

    /** Returns once the last write has been answered. */
    @Override
    public void close() {
        CompletableFuture.runAsync(thread::shutdown, thread).join();
    }
}
