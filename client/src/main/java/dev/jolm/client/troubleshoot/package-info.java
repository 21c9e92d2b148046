/** Diagnoses an operator from its Subscription to its pods, on a cluster managed by jolm or upstream OLM. */
@NullMarked
package dev.jolm.client.troubleshoot;

import org.jspecify.annotations.NullMarked;
