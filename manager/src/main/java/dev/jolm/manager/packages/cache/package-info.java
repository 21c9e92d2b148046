/** Renders catalogs as PackageManifests and caches them on disk. */
@NullMarked
package dev.jolm.manager.packages.cache;

import org.jspecify.annotations.NullMarked;
