/** Watch-based caches with read-your-writes consistency, and cached API discovery. */
@NullMarked
package dev.jolm.kube.cache;

import org.jspecify.annotations.NullMarked;
