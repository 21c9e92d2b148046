package dev.jolm.manager.tenant;

import dev.jolm.kube.election.Leadership;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Blocks the manager's writes until the admission policy is enforced, because without it anyone could direct them. */
public final class TrustedInstallerPolicyGate implements Leadership {
    static final String PENDING = "the admission policy that protects CatalogSources is not enforced yet";

    private final Leadership replica;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final CompletableFuture<@Nullable Void> firstOpened = new CompletableFuture<>();
    private volatile Optional<String> blockedReason = Optional.of(PENDING);

    public TrustedInstallerPolicyGate(Leadership replica) {
        this.replica = replica;
    }

    @Override
    public boolean isLeading() {
        return blockedReason.isEmpty() && replica.isLeading();
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
        replica.onChange(listener);
    }

    /** Why the leader is not writing. Always empty on a standby, because only the leader can fix the cause. */
    public Optional<String> blockedReason() {
        return blockedReason.filter(cause -> replica.isLeading());
    }

    public CompletableFuture<@Nullable Void> firstOpened() {
        return firstOpened.copy();
    }

    /** Leadership without this gate, for writing the policy itself. */
    Leadership replica() {
        return replica;
    }

    boolean isOpen() {
        return blockedReason.isEmpty();
    }

    void open() {
        if (!isOpen()) {
            blockedReason = Optional.empty();
            listeners.forEach(Runnable::run);
            firstOpened.complete(null);
        }
    }

    /** Returns whether the cause has changed. */
    boolean close(String cause) {
        Optional<String> before = blockedReason;
        blockedReason = Optional.of(cause);
        if (before.isEmpty()) {
            listeners.forEach(Runnable::run);
        }
        return !before.equals(blockedReason);
    }
}
