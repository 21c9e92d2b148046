/** The commands that install, approve, upgrade, roll back and uninstall operators. */
@NullMarked
package dev.jolm.cli.change;

import org.jspecify.annotations.NullMarked;
