/** Turns Subscriptions and CSVs into what the resolver takes, and its answer back into their terms. */
@NullMarked
package dev.jolm.engine.subscription;

import org.jspecify.annotations.NullMarked;
