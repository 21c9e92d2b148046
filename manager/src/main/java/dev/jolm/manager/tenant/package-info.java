/** Restricts what a catalog outside the global namespace can make the manager do. */
@NullMarked
package dev.jolm.manager.tenant;

import org.jspecify.annotations.NullMarked;
