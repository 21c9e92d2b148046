/** Fetches bundles, writes their objects, and restores those when they are deleted or changed. */
@NullMarked
package dev.jolm.manager.source.bundle;

import org.jspecify.annotations.NullMarked;
