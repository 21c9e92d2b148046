/** Resolves each namespace's Subscriptions, makes their plans, and writes their status. */
@NullMarked
package dev.jolm.manager.v0.subscription;

import org.jspecify.annotations.NullMarked;
