package dev.jolm.catalog.bundle;

import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.List;
import java.util.Optional;

/** Receives bundles while a catalog is read, so that nothing is parsed twice. Called from several threads. */
public interface BundleReadListener {
    BundleReadListener NONE = new BundleReadListener() {};

    /** The parts of a registry+v1 bundle on disk. */
    record BundleDirectory(PathWithDisplayName root, PathWithDisplayName manifests, BundleMetadataDirectory metadata) {}

    /**
     * Called with the manifests of one bundle, before they are validated.
     *
     * @param bundleDirectory empty for the legacy formats
     */
    default void parsed(String packageName, List<DocumentField> manifests, Optional<BundleDirectory> bundleDirectory) {}

    /** Called for each bundle in a package, with the location of its CSV or of its file-based catalog entry. */
    default void listed(SourceLocation location, Bundle bundle) {}
}
