/** Derives a bundle from an operator's manifests. */
@NullMarked
package dev.jolm.engine.create;

import org.jspecify.annotations.NullMarked;
