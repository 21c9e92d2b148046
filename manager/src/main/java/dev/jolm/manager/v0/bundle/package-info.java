/** Fetches bundles, writes their objects, and restores those when they are deleted or changed. */
@NullMarked
package dev.jolm.manager.v0.bundle;

import org.jspecify.annotations.NullMarked;
