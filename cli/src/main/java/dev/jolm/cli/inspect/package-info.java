/** The read-only commands: search, show, list and why. */
@NullMarked
package dev.jolm.cli.inspect;

import org.jspecify.annotations.NullMarked;
