/** Finds why a Deployment's pods do not run, and what to do about it. */
@NullMarked
package dev.jolm.engine.diagnosis;

import org.jspecify.annotations.NullMarked;
