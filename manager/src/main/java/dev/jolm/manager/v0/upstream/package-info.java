/** Adopts the plans and bundles of upstream OLM, and stands by while it runs. */
@NullMarked
package dev.jolm.manager.v0.upstream;

import org.jspecify.annotations.NullMarked;
