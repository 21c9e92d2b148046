/** The root command, error handling, help and shell completion. */
@NullMarked
package dev.jolm.cli;

import org.jspecify.annotations.NullMarked;
