/** Runs preflight checks on InstallPlans, then runs their steps. */
@NullMarked
package dev.jolm.manager.v0.plan;

import org.jspecify.annotations.NullMarked;
