/** The commands for bundles. */
@NullMarked
package dev.jolm.cli.bundle;

import org.jspecify.annotations.NullMarked;
