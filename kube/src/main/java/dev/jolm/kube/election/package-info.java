/** Leader election through a Lease. */
@NullMarked
package dev.jolm.kube.election;

import org.jspecify.annotations.NullMarked;
