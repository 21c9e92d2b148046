/** Installs, upgrades and removes jolm itself. */
@NullMarked
package dev.jolm.client.setup;

import org.jspecify.annotations.NullMarked;
