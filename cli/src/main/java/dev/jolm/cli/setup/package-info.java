/** The commands that install and remove jolm itself. */
@NullMarked
package dev.jolm.cli.setup;

import org.jspecify.annotations.NullMarked;
