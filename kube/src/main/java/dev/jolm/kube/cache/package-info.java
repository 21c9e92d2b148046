/** Watch-fed caches that also take in the replies to writes, and cached API discovery. */
@NullMarked
package dev.jolm.kube.cache;

import org.jspecify.annotations.NullMarked;
