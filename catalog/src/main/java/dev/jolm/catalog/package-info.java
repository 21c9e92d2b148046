/** Catalogs as values: packages, channels and bundles. */
@NullMarked
package dev.jolm.catalog;

import org.jspecify.annotations.NullMarked;
