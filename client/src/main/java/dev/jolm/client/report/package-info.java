/** Reports on all installed operators: an inventory, Kubernetes upgrade blockers and the support archive. */
@NullMarked
package dev.jolm.client.report;

import org.jspecify.annotations.NullMarked;
