package dev.jolm.kube.auth;

import dev.jolm.api.DaemonThreads;
import dev.jolm.kube.http.RequestTimeout;
import java.time.Instant;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a credential until it expires or is rejected. Requests share one renewal, which has its own thread so that each
 * of them can keep its deadline.
 */
public final class CredentialCache implements AutoCloseable {
    private final Supplier<Credential> source;
    private volatile @Nullable Credential current;
    private @Nullable FutureTask<Credential> renewal;

    CredentialCache(Supplier<Credential> source) {
        this.source = source;
    }

    /**
     * Only a total timeout applies, since a user may be logging in.
     *
     * @throws dev.jolm.api.InputException if no credential can be obtained
     */
    public Credential get(RequestTimeout timeout) throws InterruptedException, TimeoutException {
        Credential known = current;
        if (known != null && isValid(known)) {
            return known;
        }
        try {
            return renew().get(timeout.isTotal() ? timeout.duration().toNanos() : Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw DaemonThreads.failureOf(e);
        }
    }

    private synchronized FutureTask<Credential> renew() {
        if (renewal == null || (renewal.isDone() && !isValid(current))) {
            renewal = new FutureTask<>(() -> {
                Credential renewed = source.get();
                current = renewed;
                return renewed;
            });
            DaemonThreads.named("credentials").newThread(renewal).start();
        }
        return renewal;
    }

    private static boolean isValid(@Nullable Credential credential) {
        return credential != null && Instant.now().isBefore(credential.expiry());
    }

    /** Has no effect if the credential has been renewed since. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized void reject(Credential credential) {
        if (credential == current) {
            current = null;
        }
    }

    /** Ends a plugin that is still running. */
    @Override
    public synchronized void close() {
        if (renewal != null) {
            renewal.cancel(true);
        }
    }
}
