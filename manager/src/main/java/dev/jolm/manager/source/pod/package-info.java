/** The pods and Jobs that pull or run, on a node, images that the manager cannot read directly. */
@NullMarked
package dev.jolm.manager.source.pod;

import org.jspecify.annotations.NullMarked;
