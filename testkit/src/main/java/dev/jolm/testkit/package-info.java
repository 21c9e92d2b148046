/** A real image registry on loopback, a proxy that injects faults, and images to push to it. */
@NullMarked
package dev.jolm.testkit;

import org.jspecify.annotations.NullMarked;
