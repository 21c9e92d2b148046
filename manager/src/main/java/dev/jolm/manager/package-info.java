/** Starts the reconcilers and reports their health. */
@NullMarked
package dev.jolm.manager;

import org.jspecify.annotations.NullMarked;
