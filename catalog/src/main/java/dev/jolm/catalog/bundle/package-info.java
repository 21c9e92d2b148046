/** Reading registry+v1 bundles, and deriving what a catalog says of them. */
@NullMarked
package dev.jolm.catalog.bundle;

import org.jspecify.annotations.NullMarked;
