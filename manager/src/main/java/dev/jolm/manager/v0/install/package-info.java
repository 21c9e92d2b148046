/** Computes and performs the writes that bring a CSV's objects to their desired state. */
@NullMarked
package dev.jolm.manager.v0.install;

import org.jspecify.annotations.NullMarked;
