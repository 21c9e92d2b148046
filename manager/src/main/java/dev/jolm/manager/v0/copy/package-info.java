/** Copied CSVs, which tell each target namespace of the operators that serve it, and the OLMConfig that turns them off. */
@NullMarked
package dev.jolm.manager.v0.copy;

import org.jspecify.annotations.NullMarked;
