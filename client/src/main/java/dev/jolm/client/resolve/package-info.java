/** Runs the resolver offline to show what subscribing to packages would install. */
@NullMarked
package dev.jolm.client.resolve;

import org.jspecify.annotations.NullMarked;
