/** The ClusterServiceVersion lifecycle, as pure functions. */
@NullMarked
package dev.jolm.engine.csv;

import org.jspecify.annotations.NullMarked;
