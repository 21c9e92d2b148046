/** Loads the catalog of each CatalogSource and keeps its last good content. */
@NullMarked
package dev.jolm.manager.source.catalog;

import org.jspecify.annotations.NullMarked;
