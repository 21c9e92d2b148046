/** Changes the packages of an existing catalog, keeping their upgrade graphs valid. */
@NullMarked
package dev.jolm.catalog.edit;

import org.jspecify.annotations.NullMarked;
