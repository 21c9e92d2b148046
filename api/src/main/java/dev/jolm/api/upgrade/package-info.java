/** The annotations that control a Subscription's upgrades, and the status that reports on them. */
@NullMarked
package dev.jolm.api.upgrade;

import org.jspecify.annotations.NullMarked;
