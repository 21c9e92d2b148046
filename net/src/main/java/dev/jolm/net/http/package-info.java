/** The embedded HTTP server behind the console, the package API, health and metrics, and the bundle helper pod. */
@NullMarked
package dev.jolm.net.http;

import org.jspecify.annotations.NullMarked;
