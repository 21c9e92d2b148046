/** Follows an operator from its Subscription to its pods, on a cluster that jolm or upstream OLM manages. */
@NullMarked
package dev.jolm.client.troubleshoot;

import org.jspecify.annotations.NullMarked;
