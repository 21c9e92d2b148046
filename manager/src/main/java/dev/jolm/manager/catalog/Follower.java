package dev.jolm.manager.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.manager.pod.PodStarting;
import dev.jolm.model.InputException;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.CatalogSourceReason;
import dev.jolm.registry.RegistryException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one CatalogSource's content in step with its origin. Used by one thread at a time. */
final class Follower implements AutoCloseable {
    private final String uid;
    private final Path scratch;
    private final Function<Origin, Feed> feeds;
    private final Content content = new Content();
    private @Nullable Origin origin;
    private @Nullable Feed feed;
    private String loaded = "";
    private Optional<Invalid> invalid = Optional.empty();
    private boolean retrying;
    private boolean starting;
    private String problem = "";

    /** Content that is not read again until its revision changes. */
    private record Invalid(String revision, String problem) {}

    Follower(String uid, Path scratch, Function<Origin, Feed> feeds) {
        this.uid = uid;
        this.scratch = scratch;
        this.feeds = feeds;
    }

    boolean follows(CatalogSource source) {
        return uid.equals(source.uid());
    }

    /** Starts afresh if the origin is another one. */
    void aimAt(Origin next) {
        if (!next.equals(origin)) {
            closeFeed();
            origin = next;
            loaded = "";
            invalid = Optional.empty();
            problem = "";
        }
    }

    /** Returns whether new content was read. */
    boolean refresh(CatalogSource source) {
        retrying = false;
        starting = false;
        try {
            if (feed == null) {
                feed = feeds.apply(requireNonNull(origin));
            }
            Optional<String> revision = feed.revision(source);
            if (revision.isEmpty()) {
                return false;
            }
            if (invalid.map(Invalid::revision).equals(revision)) {
                problem = invalid.orElseThrow().problem();
                return false;
            }
            boolean fresh = !revision.get().equals(loaded);
            if (fresh) {
                load(source, feed, revision.get());
            }
            problem = "";
            return fresh;
        } catch (RegistryException | InputException | UncheckedIOException e) {
            problem = Objects.toString(e.getMessage());
            starting = e instanceof PodStarting;
            retrying = feed != null && !starting && !(e instanceof InputException);
            return content.catalog() == null && loadRemembered(source);
        }
    }

    Catalogs.State state() {
        return loaded.isEmpty() && problem.isEmpty()
                ? Catalogs.State.UNREAD
                : new Catalogs.State(content.catalog(), starting && !loaded.isEmpty() ? "" : problem);
    }

    void describe(CatalogSource source, SourceStatus status) {
        if (!problem.isEmpty() && !starting) {
            status.failed(
                    failureReason(),
                    problem + (content.catalog() == null ? "" : ". The last good content stays in use"));
        } else if (loaded.isEmpty()) {
            status.connecting();
        }
        status.problems(content.problems());
        if (feed != null) {
            feed.describe(source, loaded, status);
        }
    }

    Optional<Duration> untilNextCheck(CatalogSource source) {
        return feed == null ? Optional.empty() : feed.untilNextCheck(source);
    }

    boolean keepsPods(CatalogSource source) {
        return feed != null && feed.keepsPods(source, loaded);
    }

    /** Whether trying the same again may help. */
    boolean isRetrying() {
        return retrying;
    }

    private void load(CatalogSource source, Feed from, String revision) {
        try {
            content.replace(scratch, spool -> from.load(source, revision, spool));
            loaded = revision;
        } catch (InputException invalidContent) {
            invalid = Optional.of(new Invalid(revision, Objects.toString(invalidContent.getMessage())));
            throw invalidContent;
        }
    }

    private boolean loadRemembered(CatalogSource source) {
        Feed from = feed;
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
        if (feed == null) {
            return CatalogSourceReason.SpecInvalidError;
        }
        return origin instanceof Origin.ConfigMap
                ? CatalogSourceReason.ConfigMapError
                : CatalogSourceReason.RegistryServerError;
    }

    private void closeFeed() {
        if (feed != null) {
            feed.close();
            feed = null;
        }
    }

    @Override
    public void close() {
        closeFeed();
        content.close();
    }
}
