/** Runs reconcilers: each has a queue of keys, fed by changes in the caches. */
@NullMarked
package dev.jolm.kube.control;

import org.jspecify.annotations.NullMarked;
