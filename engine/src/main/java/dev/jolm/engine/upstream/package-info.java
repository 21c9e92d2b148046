/** Reads what upstream OLM runs as, and what it leaves on a cluster. */
@NullMarked
package dev.jolm.engine.upstream;

import org.jspecify.annotations.NullMarked;
