/** Takes ClusterServiceVersions through their phases. */
@NullMarked
package dev.jolm.manager.csv;

import org.jspecify.annotations.NullMarked;
