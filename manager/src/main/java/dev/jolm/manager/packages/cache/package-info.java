/** Turns catalogs into PackageManifests, and keeps those on disk. */
@NullMarked
package dev.jolm.manager.packages.cache;

import org.jspecify.annotations.NullMarked;
