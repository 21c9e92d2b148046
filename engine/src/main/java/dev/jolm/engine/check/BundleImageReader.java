package dev.jolm.engine.check;

import dev.jolm.api.InputException;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.bundle.BundleReadListener;
import java.util.function.Consumer;

/** Reads the bundles that a catalog names by image. Called from several threads. */
public interface BundleImageReader {
    BundleImageReader NONE = (image, listener, warnings) -> {
        throw new InputException("the image " + image + " cannot be pulled here");
    };

    /**
     * The bundle in an image, with its manifests inline.
     *
     * @throws InputException if it cannot be pulled, or is invalid
     */
    Bundle read(String image, BundleReadListener listener, Consumer<CatalogProblem> warnings);
}
