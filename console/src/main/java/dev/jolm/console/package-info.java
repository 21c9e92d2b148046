/** The web console: server-rendered pages on top of the client module. */
@NullMarked
package dev.jolm.console;

import org.jspecify.annotations.NullMarked;
