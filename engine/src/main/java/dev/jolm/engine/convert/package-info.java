/** Converts bundles written for older versions of Kubernetes and OLM to current APIs. */
@NullMarked
package dev.jolm.engine.convert;

import org.jspecify.annotations.NullMarked;
