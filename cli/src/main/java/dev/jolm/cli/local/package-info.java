/** The commands that run a whole cluster on this machine: try and sandbox. */
@NullMarked
package dev.jolm.cli.local;

import org.jspecify.annotations.NullMarked;
