/** Obtains and renews the credentials of a kubeconfig's user. */
@NullMarked
package dev.jolm.kube.auth;

import org.jspecify.annotations.NullMarked;
