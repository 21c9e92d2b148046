/** What subscribing to packages would install, worked out by the resolver with no cluster. */
@NullMarked
package dev.jolm.client.resolve;

import org.jspecify.annotations.NullMarked;
