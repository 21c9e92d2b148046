/** The manager's view of the cluster: one cache per kind, and writes that show in those caches at once. */
@NullMarked
package dev.jolm.manager.cluster;

import org.jspecify.annotations.NullMarked;
