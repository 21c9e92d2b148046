/** Selects what to install in a namespace, or explains why nothing can be installed. Pure and deterministic. */
@NullMarked
package dev.jolm.engine.resolve;

import org.jspecify.annotations.NullMarked;
