/** Finds, with no cluster, what would fail when bundles are installed or upgraded. */
@NullMarked
package dev.jolm.engine.check;

import org.jspecify.annotations.NullMarked;
