/** The commands that make and inspect catalogs, and the handling of SOURCE arguments. */
@NullMarked
package dev.jolm.cli.options;

import org.jspecify.annotations.NullMarked;
