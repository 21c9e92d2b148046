package dev.jolm.catalog.source;

import dev.jolm.catalog.bundle.Release;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.catalog.files.NamedPath;
import java.util.List;
import java.util.function.Supplier;

/** A package whose manifests have not been parsed yet. */
interface PackageOnDisk {
    /** One piece of parsing, which can run beside any other. */
    record Job(NamedPath folder, Supplier<List<Release>> work) {}

    List<Job> jobs();

    /** The package that the results of {@link #jobs()} make. */
    List<Part> assemble(List<Release> releases);

    /** The folders that hold its manifests. */
    List<NamedPath> manifestFolders();

    /** Whether some bundle has properties that its manifests do not show. */
    boolean declaresProperties();
}
