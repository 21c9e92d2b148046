package dev.jolm.manager.tenant;

import dev.jolm.kube.election.Leadership;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Blocks the manager's writes until the admission policy is enforced, because without it anyone could direct them. */
public final class TrustPolicyGate implements Leadership {
    static final String PENDING = "the admission policy that protects CatalogSources is not enforced yet";

    private final Leadership replica;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final CompletableFuture<@Nullable Void> firstOpened = new CompletableFuture<>();
    private volatile Optional<String> obstacle = Optional.of(PENDING);

    public TrustPolicyGate(Leadership replica) {
        this.replica = replica;
    }

    @Override
    public boolean isLeading() {
        return obstacle.isEmpty() && replica.isLeading();
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
        replica.onChange(listener);
    }

    /** Why the leader is not writing. Always empty on a standby, because only the leader can fix the cause. */
    public Optional<String> obstacle() {
        return obstacle.filter(cause -> replica.isLeading());
    }

    public CompletableFuture<@Nullable Void> firstOpened() {
        return firstOpened.copy();
    }

    /** Leadership without this gate, for writing the policy itself. */
    Leadership replica() {
        return replica;
    }

    boolean isOpen() {
        return obstacle.isEmpty();
    }

    void open() {
        if (!isOpen()) {
            obstacle = Optional.empty();
            listeners.forEach(Runnable::run);
            firstOpened.complete(null);
        }
    }

    /** Returns whether the cause has changed. */
    boolean close(String cause) {
        Optional<String> before = obstacle;
        obstacle = Optional.of(cause);
        if (before.isEmpty()) {
            listeners.forEach(Runnable::run);
        }
        return !before.equals(obstacle);
    }
}
