/** The rules for upgrading from one release to the next. */
@NullMarked
package dev.jolm.check.upgrade;

import org.jspecify.annotations.NullMarked;
