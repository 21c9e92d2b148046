/** Replaces upstream OLM with jolm, on a cluster whose operators keep running. */
@NullMarked
package dev.jolm.client.takeover;

import org.jspecify.annotations.NullMarked;
