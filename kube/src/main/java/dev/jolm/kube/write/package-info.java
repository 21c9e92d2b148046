/** A controller's writes: server-side apply that skips no-ops, patches, status and Events. */
@NullMarked
package dev.jolm.kube.write;

import org.jspecify.annotations.NullMarked;
