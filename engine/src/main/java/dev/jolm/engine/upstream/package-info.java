/** Recognises a running upstream OLM, and reads the objects that it leaves in a cluster. */
@NullMarked
package dev.jolm.engine.upstream;

import org.jspecify.annotations.NullMarked;
