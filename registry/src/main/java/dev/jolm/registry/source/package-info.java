/** Loads the catalog that a CatalogSource names, for the manager and the commands alike. */
@NullMarked
package dev.jolm.registry.source;

import org.jspecify.annotations.NullMarked;
