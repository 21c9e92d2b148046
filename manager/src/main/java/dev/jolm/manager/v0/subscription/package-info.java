/** Resolves each namespace's Subscriptions, creates their InstallPlans, and writes their status. */
@NullMarked
package dev.jolm.manager.v0.subscription;

import org.jspecify.annotations.NullMarked;
