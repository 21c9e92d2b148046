/** InstallPlan rules: what installing a bundle writes, and what blocks it. */
@NullMarked
package dev.jolm.engine.plan;

import org.jspecify.annotations.NullMarked;
