/** HTTP requests with a kubeconfig's TLS and proxy settings. */
@NullMarked
package dev.jolm.kube.http;

import org.jspecify.annotations.NullMarked;
