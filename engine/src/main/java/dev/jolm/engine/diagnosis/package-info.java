/** Finds why a Deployment's pods are not running, and how to fix it. */
@NullMarked
package dev.jolm.engine.diagnosis;

import org.jspecify.annotations.NullMarked;
