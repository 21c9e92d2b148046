/** How a Subscription steers its upgrades, and what its status tells of them. */
@NullMarked
package dev.jolm.api.upgrade;

import org.jspecify.annotations.NullMarked;
