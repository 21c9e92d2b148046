/** Turns a bundle into the objects that install it. Start at {@code RenderedBundle}. */
@NullMarked
package dev.jolm.planner.render;

import org.jspecify.annotations.NullMarked;
