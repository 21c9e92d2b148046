package dev.jolm.manager.source.catalog;

import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.LoadedCatalog;
import java.time.Duration;
import java.util.Optional;

/** Follows one origin. Its methods report a failure as a {@link RegistryException} or an {@link InputException}. */
interface OriginReader extends AutoCloseable {

    /** Text that changes whenever the content may have; none until the origin has answered. */
    Optional<String> revision(CatalogSource source);

    LoadedCatalog load(CatalogSource source, String revision, DiskSpool spool);

    /** A revision that may still be on disk from before a restart, for when the origin cannot be reached. */
    default Optional<String> remembered(CatalogSource source) {
        return Optional.empty();
    }

    /** When to ask for the revision again, if the reader cannot tell of a change by itself. */
    default Optional<Duration> untilNextCheck(CatalogSource source) {
        return Optional.empty();
    }

    /** Deletes the pods that it has no more use for. False if it needs none at all. */
    default boolean keepsPods(CatalogSource source, String loaded) {
        return false;
    }

    /** Adds what status says of this kind of origin. {@code loaded} is the revision in use; empty if there is none. */
    void describe(CatalogSource source, String loaded, CatalogSourceStatusBuilder status);

    @Override
    void close();
}
