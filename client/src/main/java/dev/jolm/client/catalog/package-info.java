/** The CatalogSources of a cluster: how they stand, and adding and removing them. */
@NullMarked
package dev.jolm.client.catalog;

import org.jspecify.annotations.NullMarked;
