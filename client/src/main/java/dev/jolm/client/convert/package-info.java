/** Writes converted copies of bundles on disk. */
@NullMarked
package dev.jolm.client.convert;

import org.jspecify.annotations.NullMarked;
