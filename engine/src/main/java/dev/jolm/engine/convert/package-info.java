/** Brings bundles that were written for older Kubernetes and OLM up to today's APIs. */
@NullMarked
package dev.jolm.engine.convert;

import org.jspecify.annotations.NullMarked;
