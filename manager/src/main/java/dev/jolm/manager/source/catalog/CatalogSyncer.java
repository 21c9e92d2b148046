package dev.jolm.manager.source.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceReason;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.ContentSignatureVerifier;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import dev.jolm.manager.source.pod.CatalogPodStartingException;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.SignatureRejectedException;
import dev.jolm.registry.oci.VerifiedSignature;
import dev.jolm.registry.source.CatalogOrigin;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one CatalogSource's content in sync with its origin. Not thread-safe. */
final class CatalogSyncer implements AutoCloseable {
    private static final Duration CHECK_FOR_ROOM = Duration.ofSeconds(3);

    private final String uid;
    private final Path scratch;
    private final Function<CatalogOrigin, CatalogOriginReader> readers;
    private final MemoryBudgetedLoader loader;
    private final ContentSignatureVerifier verifier;
    private final Runnable onMemoryWait;
    private final Consumer<String> onEviction;
    private final LastGoodCatalog content = new LastGoodCatalog();
    private @Nullable CatalogOrigin origin;
    private @Nullable CatalogOriginReader reader;
    private String loaded = "";
    private Optional<Invalid> invalid = Optional.empty();
    private Optional<Refused> refused = Optional.empty();
    private Optional<VerifiedSignature> signature = Optional.empty();
    private boolean lacksSignature;
    private boolean lacksMemory;
    private boolean retrying;
    private boolean starting;
    private String problem = "";

    /** Invalid content, which is not loaded again until its revision changes. */
    private record Invalid(String revision, String problem) {}

    /** Content that did not fit. It is not parsed again until there is room for as much as it needed. */
    private record Refused(String revision, MemoryBudgetException cause) {}

    /** @param onEviction gets the cause, on another thread, when the content has been dropped */
    CatalogSyncer(
            String uid,
            Path scratch,
            Function<CatalogOrigin, CatalogOriginReader> readers,
            MemoryBudgetedLoader loader,
            ContentSignatureVerifier verifier,
            Runnable onMemoryWait,
            Consumer<String> onEviction) {
        this.uid = uid;
        this.scratch = scratch;
        this.readers = readers;
        this.loader = loader;
        this.verifier = verifier;
        this.onMemoryWait = onMemoryWait;
        this.onEviction = onEviction;
    }

    boolean isFor(CatalogSource source) {
        return uid.equals(source.uid());
    }

    /** Resets the state if the origin has changed. */
    void setOrigin(CatalogOrigin next) {
        if (!next.equals(origin)) {
            reset();
            origin = next;
        }
    }

    /** Forgets everything but the last good content. */
    void reset() {
        closeReader();
        loaded = "";
        invalid = Optional.empty();
        refused = Optional.empty();
        problem = "";
    }

    /** Returns whether new content was loaded. */
    boolean refresh(CatalogSource source) {
        retrying = false;
        starting = false;
        lacksMemory = false;
        lacksSignature = false;
        content.takeEviction().ifPresent(cause -> {
            refused = Optional.of(new Refused(loaded, cause));
            loaded = "";
        });
        try {
            if (reader == null) {
                reader = readers.apply(requireNonNull(origin));
            }
            CatalogOriginReader from = reader;
            Optional<String> revision =
                    loader.read(source.namespace(), "the revision of " + origin, () -> from.revision(source));
            if (revision.isEmpty()) {
                return false;
            }
            if (invalid.map(Invalid::revision).equals(revision)) {
                problem = invalid.orElseThrow().problem();
                return false;
            }
            boolean fresh = !revision.get().equals(loaded);
            if (fresh) {
                load(source, from, revision.get());
            }
            problem = "";
            return fresh;
        } catch (MemoryBudgetException e) {
            problem = explain(e);
            lacksMemory = true;
            // If the origin's own response did not fit, each retry is a request.
            retrying = !refused.map(Refused::cause).equals(Optional.of(e));
            return false;
        } catch (RegistryException | InputException | UncheckedIOException e) {
            problem = Objects.toString(e.getMessage());
            lacksSignature = SignatureRejectedException.isCauseOf(e);
            starting = e instanceof CatalogPodStartingException;
            retrying = reader != null && !starting && !(e instanceof InputException);
            return content.catalog() == null && loadRemembered(source);
        }
    }

    CatalogStore.State state() {
        return loaded.isEmpty() && problem.isEmpty()
                ? CatalogStore.State.UNREAD
                : new CatalogStore.State(
                        content.catalog(), starting && !loaded.isEmpty() ? "" : problem, content.signatures());
    }

    void describe(CatalogSource source, CatalogSourceStatusBuilder status) {
        if (!problem.isEmpty() && !starting) {
            status.failed(
                    failureReason(),
                    problem + (content.catalog() == null ? "" : ". The last good content is still in use"));
        } else if (loaded.isEmpty()) {
            status.connecting();
        }
        status.problems(content.problems());
        signature.filter(any -> !loaded.isEmpty()).ifPresent(status::verified);
        if (reader != null) {
            reader.describe(source, loaded, status);
        }
    }

    Optional<Duration> untilNextCheck(CatalogSource source) {
        Optional<Duration> ofOrigin = reader == null ? Optional.empty() : reader.untilNextCheck(source);
        boolean awaitsRoom = lacksMemory
                && refused.filter(earlier -> !earlier.cause.isPermanent()).isPresent();
        return awaitsRoom
                ? ofOrigin.filter(left -> left.compareTo(CHECK_FOR_ROOM) < 0).or(() -> Optional.of(CHECK_FOR_ROOM))
                : ofOrigin;
    }

    boolean keepsPods(CatalogSource source) {
        return reader != null && reader.keepsPods(source, loaded);
    }

    /** Whether a retry may succeed. */
    boolean isRetrying() {
        return retrying;
    }

    private void load(CatalogSource source, CatalogOriginReader from, String revision) {
        try {
            replaceContent(source, from, revision);
        } catch (InputException invalidContent) {
            invalid = Optional.of(new Invalid(revision, Objects.toString(invalidContent.getMessage())));
            throw invalidContent;
        }
    }

    private boolean loadRemembered(CatalogSource source) {
        CatalogOriginReader from = reader;
        Optional<String> revision = from == null ? Optional.empty() : from.remembered(source);
        if (from == null || revision.isEmpty()) {
            return false;
        }
        try {
            replaceContent(source, from, revision.get());
            return true;
        } catch (RegistryException | InputException | UncheckedIOException | MemoryBudgetException notCached) {
            return false;
        }
    }

    private void replaceContent(CatalogSource source, CatalogOriginReader from, String revision) {
        Optional<MemoryBudgetException> earlier =
                refused.filter(last -> last.revision.equals(revision)).map(Refused::cause);
        if (earlier.isPresent() && earlier.get().isPermanent()) {
            throw earlier.get();
        }
        var request = new MemoryBudgetedLoader.Request(
                source.namespace(),
                "revision " + revision + " of " + origin,
                earlier.map(MemoryBudgetException::needed).orElse(0L),
                onMemoryWait,
                () -> content.dropIfEvicted().ifPresent(cause -> onEviction.accept(explain(cause))));
        Optional<VerifiedSignature> verified = verifier.isEnforced()
                ? loader.read(
                        source.namespace(),
                        "the signature of " + origin,
                        () -> verifier.verifyCatalog(source, revision))
                : Optional.empty();
        try {
            content.replace(scratch, verified, spool -> loader.load(request, () -> from.load(source, revision, spool)));
            signature = verified;
            loaded = revision;
            refused = Optional.empty();
        } catch (MemoryBudgetException e) {
            refused = Optional.of(new Refused(revision, e));
            throw e;
        }
    }

    private static String explain(MemoryBudgetException refusal) {
        return "the catalog cannot be loaded: " + refusal.getMessage();
    }

    private CatalogSourceReason failureReason() {
        if (lacksMemory) {
            return CatalogSourceReason.InsufficientMemory;
        }
        if (lacksSignature) {
            return CatalogSourceReason.SignatureRejected;
        }
        if (reader == null) {
            return CatalogSourceReason.SpecInvalidError;
        }
        return origin instanceof CatalogOrigin.ConfigMap
                ? CatalogSourceReason.ConfigMapError
                : CatalogSourceReason.RegistryServerError;
    }

    private void closeReader() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    @Override
    public void close() {
        closeReader();
        content.close();
    }
}
