/** Applies the objects that bundles ship, and restores them when they are deleted or changed. */
@NullMarked
package dev.jolm.manager.v0.bundle;

import org.jspecify.annotations.NullMarked;
