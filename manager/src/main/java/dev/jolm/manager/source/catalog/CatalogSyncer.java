package dev.jolm.manager.source.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceReason;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.pod.PodStartingException;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.source.CatalogOrigin;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one CatalogSource's content in sync with its origin. Not thread-safe. */
final class CatalogSyncer implements AutoCloseable {
    private final String uid;
    private final Path scratch;
    private final Function<CatalogOrigin, OriginReader> readers;
    private final LastGoodCatalog content = new LastGoodCatalog();
    private @Nullable CatalogOrigin origin;
    private @Nullable OriginReader reader;
    private String loaded = "";
    private Optional<Invalid> invalid = Optional.empty();
    private boolean retrying;
    private boolean starting;
    private String problem = "";

    /** Invalid content, which is not loaded again until its revision changes. */
    private record Invalid(String revision, String problem) {}

    CatalogSyncer(String uid, Path scratch, Function<CatalogOrigin, OriginReader> readers) {
        this.uid = uid;
        this.scratch = scratch;
        this.readers = readers;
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
        problem = "";
    }

    /** Returns whether new content was loaded. */
    boolean refresh(CatalogSource source) {
        retrying = false;
        starting = false;
        try {
            if (reader == null) {
                reader = readers.apply(requireNonNull(origin));
            }
            Optional<String> revision = reader.revision(source);
            if (revision.isEmpty()) {
                return false;
            }
            if (invalid.map(Invalid::revision).equals(revision)) {
                problem = invalid.orElseThrow().problem();
                return false;
            }
            boolean fresh = !revision.get().equals(loaded);
            if (fresh) {
                load(source, reader, revision.get());
            }
            problem = "";
            return fresh;
        } catch (RegistryException | InputException | UncheckedIOException e) {
            problem = Objects.toString(e.getMessage());
            starting = e instanceof PodStartingException;
            retrying = reader != null && !starting && !(e instanceof InputException);
            return content.catalog() == null && loadRemembered(source);
        }
    }

    CatalogStore.State state() {
        return loaded.isEmpty() && problem.isEmpty()
                ? CatalogStore.State.UNREAD
                : new CatalogStore.State(content.catalog(), starting && !loaded.isEmpty() ? "" : problem);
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
        if (reader != null) {
            reader.describe(source, loaded, status);
        }
    }

    Optional<Duration> untilNextCheck(CatalogSource source) {
        return reader == null ? Optional.empty() : reader.untilNextCheck(source);
    }

    boolean keepsPods(CatalogSource source) {
        return reader != null && reader.keepsPods(source, loaded);
    }

    /** Whether a retry may succeed. */
    boolean isRetrying() {
        return retrying;
    }

    private void load(CatalogSource source, OriginReader from, String revision) {
        try {
            content.replace(scratch, spool -> from.load(source, revision, spool));
            loaded = revision;
        } catch (InputException invalidContent) {
            invalid = Optional.of(new Invalid(revision, Objects.toString(invalidContent.getMessage())));
            throw invalidContent;
        }
    }

    private boolean loadRemembered(CatalogSource source) {
        OriginReader from = reader;
        Optional<String> revision = from == null ? Optional.empty() : from.remembered(source);
        if (from == null || revision.isEmpty()) {
            return false;
        }
        try {
            content.replace(scratch, spool -> from.load(source, revision.get(), spool));
            loaded = revision.get();
            return true;
        } catch (RegistryException | InputException | UncheckedIOException notCached) {
            return false;
        }
    }

    private CatalogSourceReason failureReason() {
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
