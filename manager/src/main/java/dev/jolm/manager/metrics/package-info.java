/** Prometheus metrics, under the names that upstream OLM uses. */
@NullMarked
package dev.jolm.manager.metrics;

import org.jspecify.annotations.NullMarked;
