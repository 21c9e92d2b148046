/** Chooses what to install in a namespace, or says why nothing can be. Pure and deterministic. */
@NullMarked
package dev.jolm.engine.resolve;

import org.jspecify.annotations.NullMarked;
