/** The jolm command: its root, and the commands that have no subcommands. */
@NullMarked
package dev.jolm.cli;

import org.jspecify.annotations.NullMarked;
