/** Reconciles ClusterServiceVersions through their phases. */
@NullMarked
package dev.jolm.manager.v0.csv;

import org.jspecify.annotations.NullMarked;
