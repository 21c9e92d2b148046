package dev.jolm.manager.source;

import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Catalog;
import dev.jolm.registry.oci.VerifiedSignature;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The current content of each CatalogSource. */
public final class CatalogStore {

    /**
     * The state of one catalog.
     *
     * @param content the last good content; null if there is none, or while a new origin is loading
     * @param problem why the latest load failed; empty if it succeeded
     * @param signatures by package, that of the image that it was loaded from
     */
    public record State(@Nullable Catalog content, String problem, Map<String, VerifiedSignature> signatures) {
        public static final State UNREAD = new State(null, "");

        public State(@Nullable Catalog content, String problem) {
            this(content, problem, Map.of());
        }

        public boolean isBeingRead() {
            return content == null && problem.isEmpty();
        }
    }

    private final Map<ObjectKey, State> states = new ConcurrentHashMap<>();
    private final List<Consumer<ObjectKey>> listeners = new CopyOnWriteArrayList<>();

    public State of(ObjectKey source) {
        return states.getOrDefault(source, State.UNREAD);
    }

    public void onChange(Consumer<ObjectKey> listener) {
        listeners.add(listener);
    }

    @SuppressWarnings("ReferenceEquality")
    public void put(ObjectKey source, State next) {
        State before = Objects.requireNonNullElse(
                next.isBeingRead() ? states.remove(source) : states.put(source, next), State.UNREAD);
        if (before.content != next.content || !before.problem.equals(next.problem)) {
            listeners.forEach(listener -> listener.accept(source));
        }
    }
}
