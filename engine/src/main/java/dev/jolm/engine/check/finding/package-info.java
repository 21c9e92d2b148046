/** Findings and the ids of their rules. */
@NullMarked
package dev.jolm.engine.check.finding;

import org.jspecify.annotations.NullMarked;
