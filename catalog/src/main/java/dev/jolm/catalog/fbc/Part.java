package dev.jolm.catalog.fbc;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Problem;
import dev.jolm.model.Location;
import java.util.List;
import java.util.function.Supplier;

/** One piece of a catalog, valid by itself but not yet checked against the others. */
public sealed interface Part {
    /** Empty if it belongs to no package. */
    String packageName();

    /** An {@code olm.package}. */
    record OfPackage(
            Location location, String packageName, String defaultChannel, Supplier<CatalogPackage.Display> display)
            implements Part {}

    /** An {@code olm.channel}. */
    record OfChannel(Location location, String packageName, Channel channel) implements Part {}

    /** An {@code olm.bundle}. */
    record OfBundle(Location location, Bundle bundle) implements Part {
        @Override
        public String packageName() {
            return bundle.packageName();
        }
    }

    /** An {@code olm.deprecations}. */
    record OfDeprecations(Location location, String packageName, List<Notice> notices) implements Part {}

    /** A deprecation notice for the package, channel or bundle that {@code schema} and {@code name} refer to. */
    record Notice(Location location, String schema, String name, String message) {}

    /** An object of another schema. */
    record Custom(LoadedCatalog.CustomBlob blob) implements Part {
        @Override
        public String packageName() {
            return blob.packageName();
        }
    }

    /** A problem found while reading. If it is {@code fatal}, its package is omitted. */
    record Reported(Problem problem, boolean fatal) implements Part {
        @Override
        public String packageName() {
            return problem.packageName();
        }
    }
}
