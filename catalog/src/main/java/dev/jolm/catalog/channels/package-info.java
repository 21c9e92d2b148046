/** Builds a package and its channels from a set of bundles. */
@NullMarked
package dev.jolm.catalog.channels;

import org.jspecify.annotations.NullMarked;
