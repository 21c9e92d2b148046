/** Compares catalogs and releases. */
@NullMarked
package dev.jolm.catalog.diff;

import org.jspecify.annotations.NullMarked;
