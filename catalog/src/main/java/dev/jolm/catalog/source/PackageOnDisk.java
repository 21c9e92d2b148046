package dev.jolm.catalog.source;

import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.files.NamedPath;
import java.util.List;
import java.util.function.Supplier;

/** A package whose manifests have not been parsed yet. */
interface PackageOnDisk {
    /** A unit of parsing that can run in parallel with any other. */
    record Job(NamedPath folder, Supplier<List<Release>> work) {}

    List<Job> jobs();

    /** Builds the package from the results of {@link #jobs()}. */
    List<Part> assemble(List<Release> releases);

    /** The directories that contain its manifests. */
    List<NamedPath> manifestDirectories();

    /** Whether any bundle declares properties that cannot be derived from its manifests. */
    boolean declaresProperties();
}
