/** Manages CatalogSources, and searches and describes their packages. */
@NullMarked
package dev.jolm.client.catalog;

import org.jspecify.annotations.NullMarked;
