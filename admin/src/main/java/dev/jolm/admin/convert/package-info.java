/** Writes converted copies of bundles on disk. */
@NullMarked
package dev.jolm.admin.convert;

import org.jspecify.annotations.NullMarked;
