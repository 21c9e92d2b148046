/** The life of a ClusterServiceVersion, as pure functions. */
@NullMarked
package dev.jolm.engine.csv;

import org.jspecify.annotations.NullMarked;
