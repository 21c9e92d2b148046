/** What installing a bundle writes, and what would stop it. */
@NullMarked
package dev.jolm.planner.plan;

import org.jspecify.annotations.NullMarked;
