/** Which Kubernetes versions a release can run on. */
@NullMarked
package dev.jolm.engine.kubeversion;

import org.jspecify.annotations.NullMarked;
