/** The command that says why an operator does not run. */
@NullMarked
package dev.jolm.cli.inspect;

import org.jspecify.annotations.NullMarked;
