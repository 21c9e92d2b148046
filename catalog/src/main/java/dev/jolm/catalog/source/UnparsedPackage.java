package dev.jolm.catalog.source;

import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.List;
import java.util.function.Supplier;

/** A package whose manifests have not been parsed yet. */
interface UnparsedPackage {
    /** A unit of parsing that can run in parallel with any other. */
    record Job(PathWithDisplayName folder, Supplier<List<BundleWithChannels>> work) {}

    List<Job> jobs();

    /**
     * Builds the package from the results of {@link #jobs()}.
     *
     * @param existing what other sources say of this package, which the result includes
     */
    List<CatalogFragment> assemble(List<BundleWithChannels> releases, List<CatalogFragment> existing);

    /** The directories that contain its manifests. */
    List<PathWithDisplayName> manifestDirectories();

    /** Whether any bundle declares properties that cannot be derived from its manifests. */
    boolean declaresProperties();
}
