/** A real image registry on loopback, a front that makes it misbehave, and images to push to it. */
@NullMarked
package dev.jolm.testkit;

import org.jspecify.annotations.NullMarked;
