/** Cluster access shared by the CLI and the console: permission checks, previews and watches. */
@NullMarked
package dev.jolm.client;

import org.jspecify.annotations.NullMarked;
