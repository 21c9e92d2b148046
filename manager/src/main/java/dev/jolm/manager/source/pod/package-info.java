/** The pods and Jobs through which a node pulls, or runs, what the manager cannot read by itself. */
@NullMarked
package dev.jolm.manager.source.pod;

import org.jspecify.annotations.NullMarked;
