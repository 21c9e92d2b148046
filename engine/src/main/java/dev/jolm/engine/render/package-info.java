/** Turns a bundle into the objects that install it. Start at {@code RenderedBundle}. */
@NullMarked
package dev.jolm.engine.render;

import org.jspecify.annotations.NullMarked;
