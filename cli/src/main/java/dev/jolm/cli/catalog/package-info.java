/** The commands that make and inspect catalogs, and the handling of SOURCE arguments. */
@NullMarked
package dev.jolm.cli.catalog;

import org.jspecify.annotations.NullMarked;
