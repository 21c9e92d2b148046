/** Diagnoses operator Deployments that do not become available. */
@NullMarked
package dev.jolm.manager.v0.diagnosis;

import org.jspecify.annotations.NullMarked;
