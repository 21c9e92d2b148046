package dev.jolm.manager.catalog;

import dev.jolm.catalog.Catalog;
import dev.jolm.model.Key;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What each CatalogSource offers at present. */
public final class Catalogs {

    /**
     * What is known of one catalog.
     *
     * @param content the last good content; null if there is none, or while a new origin is being read
     * @param problem why the latest attempt to read it failed; empty if it did not
     */
    public record State(@Nullable Catalog content, String problem) {
        static final State UNREAD = new State(null, "");

        public boolean isBeingRead() {
            return content == null && problem.isEmpty();
        }
    }

    private final Map<Key, State> states = new ConcurrentHashMap<>();
    private final List<Consumer<Key>> listeners = new CopyOnWriteArrayList<>();

    public State of(Key source) {
        return states.getOrDefault(source, State.UNREAD);
    }

    public void onChange(Consumer<Key> listener) {
        listeners.add(listener);
    }

    @SuppressWarnings("ReferenceEquality")
    void put(Key source, State next) {
        State before = Objects.requireNonNullElse(
                next.isBeingRead() ? states.remove(source) : states.put(source, next), State.UNREAD);
        if (before.content != next.content || !before.problem.equals(next.problem)) {
            listeners.forEach(listener -> listener.accept(source));
        }
    }
}
