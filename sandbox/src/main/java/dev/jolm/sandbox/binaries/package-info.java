/** Finds or installs the control plane binaries. */
@NullMarked
package dev.jolm.sandbox.binaries;

import org.jspecify.annotations.NullMarked;
