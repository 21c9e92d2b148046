package dev.jolm.admin.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.admin.install.InstallResult.Ending;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** An install in progress: a Subscription, and what has appeared in its namespace since it was made. */
public final class Install {
    /** The manager's caches lag one another, so a fault that clears within this time was none. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private static final List<ApiType> KINDS = List.of(Subscription.TYPE, InstallPlan.TYPE, ClusterServiceVersion.TYPE);

    private final Kube kube;
    private final Subscription subscription;
    private final Map<String, KubeObject> known = new TreeMap<>();
    private final Map<String, InstallEvent> reported = new HashMap<>();

    private record Change(KubeObject object, boolean deleted) {}

    private Install(Kube kube, Subscription subscription) {
        this.kube = kube;
        this.subscription = subscription;
    }

    /** Subscribes, in a namespace that has its OperatorGroup. */
    public static Install start(Kube kube, Wish wish, String namespace) {
        KubeObject made =
                kube.apply(Subscription.TYPE, wish.subscription(namespace).json());
        return new Install(kube, Subscription.of(made.json()));
    }

    /** Reports each step on the calling thread, until all runs, or status shows why it will not, or time is up. */
    public InstallResult follow(Duration timeout, Consumer<InstallEvent> listener) throws InterruptedException {
        BlockingQueue<Change> changes = new LinkedBlockingQueue<>();
        List<Watch> watches = KINDS.stream().map(type -> watch(type, changes)).toList();
        try {
            return follow(changes, Instant.now().plus(timeout), listener);
        } finally {
            watches.forEach(Watch::close);
        }
    }

    private InstallResult follow(BlockingQueue<Change> changes, Instant deadline, Consumer<InstallEvent> listener)
            throws InterruptedException {
        Ending last = Ending.TimedOut;
        Instant due = deadline;
        while (true) {
            Change change = changes.poll(Duration.between(Instant.now(), due).toMillis(), TimeUnit.MILLISECONDS);
            if (change != null) {
                note(change, listener);
            } else {
                // Each kind has a watch of its own, so only a fresh read shows them all at one time.
                reread(listener);
                InstallResult result = snapshot().result();
                if (!Instant.now().isBefore(deadline) || (result.ending() == last && last != Ending.TimedOut)) {
                    return result;
                }
            }
            Ending ending = snapshot().result().ending();
            if (ending != last) {
                last = ending;
                due = switch (ending) {
                    case Succeeded -> Instant.now();
                    case Failed, RequiresApproval -> Instant.now().plus(SETTLING);
                    case TimedOut -> deadline;
                };
            }
        }
    }

    private Watch watch(ApiType type, BlockingQueue<Change> changes) {
        return kube.watch(type, Selection.in(subscription.namespace()), new Watch.Listener() {
            @Override
            public void changed(KubeObject object) {
                changes.add(new Change(object, false));
            }

            @Override
            public void deleted(KubeObject object) {
                changes.add(new Change(object, true));
            }
        });
    }

    private void reread(Consumer<InstallEvent> listener) {
        known.clear();
        for (ApiType type : KINDS) {
            kube.forEach(
                    type, Selection.in(subscription.namespace()), object -> note(new Change(object, false), listener));
        }
    }

    private void note(Change change, Consumer<InstallEvent> listener) {
        KubeObject object = change.object();
        String id = object.describe();
        if (change.deleted()) {
            known.remove(id);
        } else if (belongs(object)) {
            known.put(id, object);
            event(object)
                    .filter(event -> !event.equals(reported.put(id, event)))
                    .ifPresent(listener);
        }
    }

    private boolean belongs(Resource object) {
        String created = "/metadata/creationTimestamp";
        return object.label(Labels.COPIED_FROM).isEmpty()
                && object.text(created).compareTo(subscription.text(created)) >= 0;
    }

    private static Optional<InstallEvent> event(KubeObject object) {
        if (Subscription.TYPE.matches(object.gvk())) {
            Condition ready = Readiness.conditionOf(Subscription.of(object.json()));
            return Optional.of(new InstallEvent.SubscriptionChanged(
                    object.name(), Readiness.of(ready), ready.reason(), ready.message()));
        }
        String phase = object.text("/status/phase");
        if (phase.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                InstallPlan.TYPE.matches(object.gvk())
                        ? new InstallEvent.PlanChanged(
                                object.name(), phase, Json.texts(object.json().at("/spec/clusterServiceVersionNames")))
                        : new InstallEvent.ReleaseChanged(object.name(), phase));
    }

    private Snapshot snapshot() {
        Subscription asked =
                Subscription.of(known.getOrDefault(subscription.describe(), new KubeObject(subscription.json()))
                        .json());
        Stream<Subscription> dependencies = all(Subscription.TYPE)
                .map(Subscription::of)
                .filter(other -> !other.name().equals(asked.name()));
        return new Snapshot(
                Stream.concat(Stream.of(asked), dependencies).toList(),
                all(ClusterServiceVersion.TYPE).map(ClusterServiceVersion::of).toList());
    }

    private Stream<ObjectNode> all(ApiType type) {
        return known.values().stream()
                .filter(object -> type.matches(object.gvk()))
                .map(KubeObject::json);
    }
}
