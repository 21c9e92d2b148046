/** Parses, evaluates and describes the dependency constraints in bundle properties. */
@NullMarked
package dev.jolm.engine.resolve.constraint;

import org.jspecify.annotations.NullMarked;
