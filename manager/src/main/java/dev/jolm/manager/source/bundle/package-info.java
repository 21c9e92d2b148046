/** Fetches the manifests of bundles. */
@NullMarked
package dev.jolm.manager.source.bundle;

import org.jspecify.annotations.NullMarked;
