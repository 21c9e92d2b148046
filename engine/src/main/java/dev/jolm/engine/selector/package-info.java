/** Label selectors. */
@NullMarked
package dev.jolm.engine.selector;

import org.jspecify.annotations.NullMarked;
