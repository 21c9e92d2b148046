/** From a set of bundles to a package with channels. */
@NullMarked
package dev.jolm.catalog.channels;

import org.jspecify.annotations.NullMarked;
