/** The command that mirrors catalogs. */
@NullMarked
package dev.jolm.cli.mirror;

import org.jspecify.annotations.NullMarked;
