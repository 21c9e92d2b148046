package dev.jolm.cli.mirror;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import java.util.Optional;

/**
 * The catalog image to publish, and what it contains.
 *
 * @param holder the client that can read the image
 * @param image pinned by digest
 * @param origin the image that it is, or was cut from
 * @param rebuilt whether it is a new image, to which the signatures of its origin do not apply
 * @param verified the key that verified what was read; empty if none had to
 */
record MirrorCatalog(
        CatalogLoadResult content,
        ImageClient holder,
        ImageReference image,
        Optional<ImageReference> origin,
        boolean rebuilt,
        String verified) {}
