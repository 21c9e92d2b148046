/** The manager's view of the cluster: one cache per kind, shared by all reconcilers. */
@NullMarked
package dev.jolm.manager.cluster;

import org.jspecify.annotations.NullMarked;
