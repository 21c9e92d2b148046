package dev.jolm.manager.source.catalog;

import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import java.time.Duration;
import java.util.Optional;

/** Reads one catalog origin. Its methods throw {@link RegistryException} or {@link InputException} on failure. */
interface CatalogOriginReader extends AutoCloseable {

    /** A string that changes whenever the content may have changed; empty until the origin has responded. */
    Optional<String> revision(CatalogSource source);

    CatalogLoadResult load(CatalogSource source, String revision, DiskSpool spool);

    /** A revision that may be cached on disk from before a restart, for use when the origin is unreachable. */
    default Optional<String> remembered(CatalogSource source) {
        return Optional.empty();
    }

    /** When to check the revision again, if the reader cannot watch for changes. */
    default Optional<Duration> untilNextCheck(CatalogSource source) {
        return Optional.empty();
    }

    /** Deletes the pods that it no longer needs. Returns false if it needs none. */
    default boolean keepsPods(CatalogSource source, String loaded) {
        return false;
    }

    /** Adds the status fields for this kind of origin. {@code loaded} is the revision in use, or empty. */
    void describe(CatalogSource source, String loaded, CatalogSourceStatusBuilder status);

    @Override
    void close();
}
