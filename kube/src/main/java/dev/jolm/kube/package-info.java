/** Access to a Kubernetes API server, with objects as JSON trees. */
@NullMarked
package dev.jolm.kube;

import org.jspecify.annotations.NullMarked;
