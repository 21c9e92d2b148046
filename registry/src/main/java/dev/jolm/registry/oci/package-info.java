/** Pulls and pushes the images of catalogs and bundles, through a disk cache. */
@NullMarked
package dev.jolm.registry.oci;

import org.jspecify.annotations.NullMarked;
