/** Taking an operator off a cluster: what goes, what stays, and in which order. */
@NullMarked
package dev.jolm.client.uninstall;

import org.jspecify.annotations.NullMarked;
