/** Decides how a CRD may change, so that no stored value becomes unreadable or is pruned. */
@NullMarked
package dev.jolm.engine.crd;

import org.jspecify.annotations.NullMarked;
