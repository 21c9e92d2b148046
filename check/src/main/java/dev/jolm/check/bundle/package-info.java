/** The rules for one bundle. */
@NullMarked
package dev.jolm.check.bundle;

import org.jspecify.annotations.NullMarked;
