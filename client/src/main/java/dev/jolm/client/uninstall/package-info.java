/** Uninstalls operators: what is deleted, what is kept, and in which order. */
@NullMarked
package dev.jolm.client.uninstall;

import org.jspecify.annotations.NullMarked;
