/** The sandbox as a JUnit extension. */
@NullMarked
package dev.jolm.sandbox.junit;

import org.jspecify.annotations.NullMarked;
