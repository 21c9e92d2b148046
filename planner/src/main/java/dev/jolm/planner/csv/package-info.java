/** The life of a ClusterServiceVersion, as pure functions. */
@NullMarked
package dev.jolm.planner.csv;

import org.jspecify.annotations.NullMarked;
