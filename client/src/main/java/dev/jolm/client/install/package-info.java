/** Choosing what to install and where, subscribing, and following the install. */
@NullMarked
package dev.jolm.client.install;

import org.jspecify.annotations.NullMarked;
