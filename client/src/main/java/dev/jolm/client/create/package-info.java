/** Reads the sources of a new bundle, and writes its directory. */
@NullMarked
package dev.jolm.client.create;

import org.jspecify.annotations.NullMarked;
