/** Checks InstallPlans before their first write, and runs them. */
@NullMarked
package dev.jolm.manager.v0.plan;

import org.jspecify.annotations.NullMarked;
