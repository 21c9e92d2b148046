/** Generates, encodes and parses keys and certificates, and makes TLS contexts from them. */
@NullMarked
package dev.jolm.net.tls;

import org.jspecify.annotations.NullMarked;
