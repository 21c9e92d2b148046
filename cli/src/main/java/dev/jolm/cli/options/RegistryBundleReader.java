package dev.jolm.cli.options;

import com.google.common.base.Suppliers;
import dev.jolm.api.InputException;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.bundle.CatalogBundleBuilder;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.engine.check.BundleImageReader;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.oci.SignatureRejectedException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Pulls the bundles that a catalog names by image, with the user's credentials. Thread-safe. */
public final class RegistryBundleReader implements BundleImageReader {
    private final Supplier<ImageClient> images;
    private final Supplier<RegistryCredentials> credentials = Suppliers.memoize(RegistryOptions::userCredentials);
    private final DiskSpool spool;

    public RegistryBundleReader(RegistryOptions registries, DiskSpool spool) {
        this.images = Suppliers.memoize(registries::images);
        this.spool = spool;
    }

    @Override
    public Bundle read(String image, BundleReadListener listener, Consumer<CatalogProblem> warnings) {
        try (var scratch = new TempDirectory()) {
            LocalCatalogInput content = images.get()
                    .unpack(
                            ImageReference.parse(image),
                            credentials.get(),
                            scratch.path().resolve("bundle"));
            if (content.isCatalog()) {
                throw new InputException(image + " is a catalog, not a bundle", "use a bundle image");
            }
            return new CatalogBundleBuilder(spool, listener)
                    .render(new PathWithDisplayName(content.path(), image), "", warnings)
                    .bundle();
        } catch (RegistryException e) {
            // Callers go on without an image that cannot be read, which must not get around the policy.
            if (SignatureRejectedException.isCauseOf(e)) {
                throw e;
            }
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
    }
}
