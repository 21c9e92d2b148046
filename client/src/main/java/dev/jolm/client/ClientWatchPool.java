package dev.jolm.client;

import dev.jolm.api.KubeObject;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListWatcher;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;

/** Shares one watch per topic between subscribers, and stops it when the last one closes. */
public final class ClientWatchPool {
    /** Each watch uses a connection, and some operators have hundreds of APIs. */
    private static final int MAX_TOPICS = 32;

    private final KubeClient kube;
    private final Map<WatchTopic, SharedWatch> watches = new HashMap<>();

    private record SharedWatch(ListWatcher watch, Set<Subscriber> followers) {}

    /** One view's subscription to a set of topics. */
    public final class Subscriber implements AutoCloseable {
        private final List<WatchTopic> topics;
        private final boolean complete;
        private final Runnable listener;

        private Subscriber(List<WatchTopic> topics, boolean complete, Runnable listener) {
            this.topics = topics;
            this.complete = complete;
            this.listener = listener;
        }

        /** False if changes may be missed, because a watch is forbidden or there are too many topics. */
        public boolean isComplete() {
            return complete;
        }

        @Override
        public void close() {
            topics.forEach(topic -> leave(topic, this));
        }
    }

    public ClientWatchPool(KubeClient kube) {
        this.kube = kube;
    }

    /** The listener runs on a watch thread and must not block. It may be called when nothing has changed. */
    public Subscriber subscribe(Collection<WatchTopic> topics, Runnable listener) {
        var accessReviewer = new AccessReviewer(kube);
        List<WatchTopic> allowed = topics.stream()
                .limit(MAX_TOPICS)
                .filter(topic -> Stream.of("list", "watch")
                        .allMatch(verb -> accessReviewer.isAllowed(
                                verb, topic.type(), topic.selection().namespace())))
                .toList();
        var subscriber = new Subscriber(allowed, allowed.size() == topics.size(), listener);
        allowed.forEach(topic -> join(topic, subscriber));
        return subscriber;
    }

    private synchronized void join(WatchTopic topic, Subscriber follower) {
        SharedWatch sharedWatch = watches.get(topic);
        if (sharedWatch == null) {
            Set<Subscriber> followers = new CopyOnWriteArraySet<>(List.of(follower));
            watches.put(
                    topic,
                    new SharedWatch(kube.watch(topic.type(), topic.selection(), new Relay(followers)), followers));
        } else {
            sharedWatch.followers.add(follower);
        }
    }

    private synchronized void leave(WatchTopic topic, Subscriber follower) {
        SharedWatch sharedWatch = watches.get(topic);
        if (sharedWatch != null && sharedWatch.followers.remove(follower) && sharedWatch.followers.isEmpty()) {
            watches.remove(topic);
            sharedWatch.watch.close();
        }
    }

    private record Relay(Set<Subscriber> followers) implements ListWatcher.Listener {
        @Override
        public void changed(KubeObject object) {
            tell();
        }

        @Override
        public void deleted(KubeObject object) {
            tell();
        }

        @Override
        public void listed(String resourceVersion) {
            tell();
        }

        private void tell() {
            followers.forEach(follower -> follower.listener.run());
        }
    }
}
