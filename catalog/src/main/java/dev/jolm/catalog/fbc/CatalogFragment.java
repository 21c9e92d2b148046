package dev.jolm.catalog.fbc;

import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.function.Supplier;

/** One piece of a catalog, valid by itself but not yet checked against the others. */
public sealed interface CatalogFragment {
    /** Empty if it belongs to no package. */
    String packageName();

    /** An {@code olm.package}. */
    record OfPackage(
            SourceLocation location,
            String packageName,
            String defaultChannel,
            Supplier<CatalogPackage.Display> display)
            implements CatalogFragment {}

    /** An {@code olm.channel}. */
    record OfChannel(SourceLocation location, String packageName, Channel channel) implements CatalogFragment {}

    /** An {@code olm.bundle}. */
    record OfBundle(SourceLocation location, Bundle bundle) implements CatalogFragment {
        @Override
        public String packageName() {
            return bundle.packageName();
        }
    }

    /** An {@code olm.deprecations}. */
    record OfDeprecations(SourceLocation location, String packageName, List<Notice> notices)
            implements CatalogFragment {}

    /** A deprecation notice for the package, channel or bundle that {@code schema} and {@code name} refer to. */
    record Notice(SourceLocation location, String schema, String name, String message) {}

    /** An object of another schema. */
    record Custom(CatalogLoadResult.CustomBlob blob) implements CatalogFragment {
        @Override
        public String packageName() {
            return blob.packageName();
        }
    }

    /** A problem found while reading. If it is {@code fatal}, its package is omitted. */
    record Reported(CatalogProblem problem, boolean fatal) implements CatalogFragment {
        @Override
        public String packageName() {
            return problem.packageName();
        }
    }
}
