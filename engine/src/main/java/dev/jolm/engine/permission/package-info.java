/** Computes a release's effective permissions, and the difference between two releases. */
@NullMarked
package dev.jolm.engine.permission;

import org.jspecify.annotations.NullMarked;
