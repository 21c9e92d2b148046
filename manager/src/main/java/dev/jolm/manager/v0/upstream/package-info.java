/** Adopts upstream OLM's InstallPlans and bundles, and pauses the manager while upstream OLM is running. */
@NullMarked
package dev.jolm.manager.v0.upstream;

import org.jspecify.annotations.NullMarked;
