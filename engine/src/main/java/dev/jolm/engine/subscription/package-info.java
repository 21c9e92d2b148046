/** Converts Subscriptions and CSVs into resolver requests, and the results back. */
@NullMarked
package dev.jolm.engine.subscription;

import org.jspecify.annotations.NullMarked;
