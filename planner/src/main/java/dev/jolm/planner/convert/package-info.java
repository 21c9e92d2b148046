/** Brings bundles that were written for older Kubernetes and OLM up to today's APIs. */
@NullMarked
package dev.jolm.planner.convert;

import org.jspecify.annotations.NullMarked;
