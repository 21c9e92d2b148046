/** Reads the catalog of each CatalogSource, and keeps its last good content. */
@NullMarked
package dev.jolm.manager.source;

import org.jspecify.annotations.NullMarked;
