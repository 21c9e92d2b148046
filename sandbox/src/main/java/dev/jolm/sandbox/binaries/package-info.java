/** Finds or installs the programs of a control plane. */
@NullMarked
package dev.jolm.sandbox.binaries;

import org.jspecify.annotations.NullMarked;
