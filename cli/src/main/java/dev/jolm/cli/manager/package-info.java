/** The jolm command: its root, and the commands that have no subcommands. */
@NullMarked
package dev.jolm.cli.manager;

import org.jspecify.annotations.NullMarked;
