/**
 * Copied CSVs, which show in each target namespace the operators that serve it, and the OLMConfig that disables them.
 */
@NullMarked
package dev.jolm.manager.v0.copy;

import org.jspecify.annotations.NullMarked;
