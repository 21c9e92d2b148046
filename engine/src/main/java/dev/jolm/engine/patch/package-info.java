/** A Subscription's patches and image rewrites for its operator's Deployments. */
@NullMarked
package dev.jolm.engine.patch;

import org.jspecify.annotations.NullMarked;
