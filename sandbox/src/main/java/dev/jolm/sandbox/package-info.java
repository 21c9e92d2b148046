/** A real Kubernetes control plane on this machine, with a simulated node. */
@NullMarked
package dev.jolm.sandbox;

import org.jspecify.annotations.NullMarked;
