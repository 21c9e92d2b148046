/** Puts jolm on a cluster, upgrades it there, and takes it off. */
@NullMarked
package dev.jolm.client.setup;

import org.jspecify.annotations.NullMarked;
