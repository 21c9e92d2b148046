/** Checks InstallPlans before their first write, and runs them. */
@NullMarked
package dev.jolm.manager.plan;

import org.jspecify.annotations.NullMarked;
