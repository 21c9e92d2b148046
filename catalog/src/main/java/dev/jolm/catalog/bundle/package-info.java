/** Reads registry+v1 bundles and builds their catalog entries. */
@NullMarked
package dev.jolm.catalog.bundle;

import org.jspecify.annotations.NullMarked;
