/** The commands that run a cluster or the console on this machine: try, sandbox and console. */
@NullMarked
package dev.jolm.cli.local;

import org.jspecify.annotations.NullMarked;
