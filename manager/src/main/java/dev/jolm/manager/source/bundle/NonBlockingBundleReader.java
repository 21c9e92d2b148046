package dev.jolm.manager.source.bundle;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.preview.SignatureCheck;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.kube.control.FairExecutor;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Reads bundles for one reconcile or one request. Content that is in memory or on disk is returned at once. For any
 * other it starts a pull and throws {@link BundlePendingException}, so a reconciler never waits for a registry or a
 * node. A failure is a {@link BundleUnavailableException}. Not thread-safe.
 */
public final class NonBlockingBundleReader implements AutoCloseable {
    /** A request's pulls go on for this long after it, because its client soon asks again. */
    private static final Duration LINGER = Duration.ofMinutes(2);

    private final BundleStore store;
    private final BundlePullQueue pulls;
    private final BundlePullQueue.Requester requester;
    private final Semaphore changes = new Semaphore(0);
    private final Runnable wake;
    private final Duration timeout;
    private final long startedNanos = System.nanoTime();
    private final Set<BundleRef> requested = new HashSet<>();
    private boolean incomplete;

    NonBlockingBundleReader(
            BundleStore store,
            BundlePullQueue pulls,
            BundlePullQueue.Requester requester,
            Runnable wake,
            Duration timeout) {
        this.store = store;
        this.pulls = pulls;
        this.requester = requester;
        this.wake = timeout.isZero() ? wake : changes::release;
        this.timeout = timeout;
    }

    /** The current content of a catalog entry, or the content of a release in the history. */
    public BundleStore.Fetched fetch(ObjectKey catalog, Bundle bundle) {
        Optional<BundleRef> kept = BundleRef.ofInline(catalog, bundle.packageName(), bundle.name(), bundle.image());
        if (kept.isPresent()) {
            return published(kept.get());
        }
        BundleRef ref = unpinned(catalog, bundle);
        return store.verified(bundle.image().isEmpty() ? withinBudget(() -> store.inline(ref, bundle)) : pulled(ref));
    }

    /** Starts a pull, so that a request does not wait for its bundles one after another. */
    public void prefetch(ObjectKey catalog, Bundle bundle) {
        if (!timeout.isZero() && !bundle.image().isEmpty() && !bundle.image().startsWith(BundleRef.INLINE)) {
            request(unpinned(catalog, bundle));
        }
    }

    /** Exactly the manifests that were fetched before, converted if the reference says so. */
    public BundleManifests read(BundleRef ref) {
        return readWithChanges(ref).manifests();
    }

    public ConvertedBundle readWithChanges(BundleRef ref) {
        BundleManifests published = unconverted(ref).manifests();
        return ref.convert() ? ConvertedBundle.of(published) : new ConvertedBundle(published, List.of());
    }

    /** What was verified when the bundle was read. Empty if there is no signature policy. */
    public Optional<SignatureCheck> signature(BundleRef ref) {
        if (!store.hasSignaturePolicy()) {
            return Optional.empty();
        }
        String subject = ref.name() + (ref.image().isEmpty() ? ": its catalog " : ": ");
        return Optional.of(unconverted(ref)
                .signature()
                .map(found -> new SignatureCheck(true, subject + found.describe()))
                .orElseGet(() -> new SignatureCheck(
                        false,
                        ref.name() + " was not verified, because the signature policy allows "
                                + (ref.image().isEmpty() ? "its catalog" : ref.image()) + " unsigned")));
    }

    private BundleStore.Fetched unconverted(BundleRef ref) {
        try {
            return published(ref.converting(false));
        } catch (BundlePendingException e) {
            throw timeout.isZero()
                    ? e
                    : BundleUnavailableException.of(
                            ref, new InputException("it is not available yet (" + e.getMessage() + "); try again"));
        }
    }

    private BundleStore.Fetched published(BundleRef ref) {
        if (UpstreamBundleConfigMap.isPinnedBy(ref)) {
            return withinBudget(() -> store.unpackedByUpstream(ref, () -> pulled(withDigest(ref, ""))));
        }
        return ref.image().isEmpty() ? withinBudget(() -> store.inlineAgain(ref)) : pulled(ref);
    }

    private BundleStore.Fetched pulled(BundleRef ref) {
        // A pull that holds this content in memory is still needed, even if another copy is at hand now.
        requested.add(ref);
        return cached(ref).orElseGet(() -> {
            BundlePullQueue.State state = request(ref);
            while (true) {
                if (state instanceof BundlePullQueue.Ready ready) {
                    Optional<BundleStore.Fetched> found = ready.retained().or(() -> cached(ready.ref()));
                    if (found.isPresent()) {
                        return found.get();
                    }
                    state = pulls.again(ref, requester, wake);
                } else if (state.isUnderWay() && awaitChange()) {
                    state = request(ref);
                } else {
                    incomplete = true;
                    throw notReady(ref, state);
                }
            }
        });
    }

    private Optional<BundleStore.Fetched> cached(BundleRef ref) {
        return withinBudget(() -> store.cached(ref));
    }

    private <T> T withinBudget(Supplier<T> read) {
        try {
            return read.get();
        } catch (BundlePendingException noRoom) {
            incomplete = true;
            store.awaitRoom(requester, wake);
            throw noRoom;
        }
    }

    private BundlePullQueue.State request(BundleRef ref) {
        requested.add(ref);
        return pulls.get(ref, requester, wake);
    }

    private boolean awaitChange() {
        try {
            return changes.tryAcquire(timeout.toNanos() - (System.nanoTime() - startedNanos), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private RuntimeException notReady(BundleRef ref, BundlePullQueue.State state) {
        if (state instanceof BundlePullQueue.Failed failed) {
            if (failed.lacksMemory()) {
                store.awaitRoom(requester, wake);
                return new BundlePendingException(failed.message(), true);
            }
            return new BundleUnavailableException(failed.message(), failed.retryAt());
        }
        Optional<FairExecutor.Delay> delay = ((BundlePullQueue.Pending) state).delay();
        return new BundlePendingException(
                delay.equals(Optional.of(FairExecutor.Delay.Queued))
                        ? ref.name() + " is waiting for its turn behind other pulls"
                        : "fetching " + ref.name(),
                delay.isPresent());
    }

    private static BundleRef unpinned(ObjectKey catalog, Bundle bundle) {
        return new BundleRef(catalog.toString(), bundle.packageName(), bundle.name(), bundle.image(), "");
    }

    static BundleRef withDigest(BundleRef ref, String digest) {
        return new BundleRef(ref.catalog(), ref.packageName(), ref.name(), ref.image(), digest);
    }

    /**
     * Cancels the pulls that the previous reconcile of this object wanted and this one did not. Finished pulls are kept
     * while others are incomplete, because the next reconcile asks for all of them again.
     */
    @Override
    public void close() {
        pulls.retainOnly(requester, incomplete ? requested : Set.of());
        if (incomplete && !timeout.isZero()) {
            var unused = FairExecutor.later(LINGER, () -> pulls.retainOnly(requester, Set.of()));
        }
    }
}
