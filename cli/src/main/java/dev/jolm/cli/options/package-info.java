/** Options and arguments that several commands share. */
@NullMarked
package dev.jolm.cli.options;

import org.jspecify.annotations.NullMarked;
