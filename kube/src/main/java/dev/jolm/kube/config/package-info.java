/** Reads kubeconfigs as kubectl does. */
@NullMarked
package dev.jolm.kube.config;

import org.jspecify.annotations.NullMarked;
