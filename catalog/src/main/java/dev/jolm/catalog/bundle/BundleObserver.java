package dev.jolm.catalog.bundle;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.NamedPath;
import dev.jolm.model.Location;
import java.util.List;
import java.util.Optional;

/** Is shown bundles while a catalog is read, so that nothing needs parsing twice. It is called from several threads. */
public interface BundleObserver {
    BundleObserver NONE = new BundleObserver() {};

    /** The parts of a registry+v1 bundle on disk. */
    record Folder(NamedPath root, NamedPath manifests, BundleMetadata metadata) {}

    /**
     * The manifests of one bundle, before anything is asked of them.
     *
     * @param folder empty for the legacy formats
     */
    default void parsed(String packageName, List<Field> manifests, Optional<Folder> folder) {}

    /** A bundle that its package lists, and the place of its CSV or of its entry in a file-based catalog. */
    default void listed(Location location, Bundle bundle) {}
}
