/** Finds and makes the writes that bring a CSV's objects to what they should be. */
@NullMarked
package dev.jolm.manager.v0.install;

import org.jspecify.annotations.NullMarked;
