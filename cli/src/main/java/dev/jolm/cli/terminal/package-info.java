/** Command output: results, progress, tables and logs. */
@NullMarked
package dev.jolm.cli.terminal;

import org.jspecify.annotations.NullMarked;
