/** Choosing what to install and where, subscribing, and following the install. */
@NullMarked
package dev.jolm.admin.install;

import org.jspecify.annotations.NullMarked;
