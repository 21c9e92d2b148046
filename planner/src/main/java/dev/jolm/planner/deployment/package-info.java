/** The Deployments that a CSV becomes. */
@NullMarked
package dev.jolm.planner.deployment;

import org.jspecify.annotations.NullMarked;
