/** The pages for viewing and changing installed operators. */
@NullMarked
package dev.jolm.console.installed;

import org.jspecify.annotations.NullMarked;
