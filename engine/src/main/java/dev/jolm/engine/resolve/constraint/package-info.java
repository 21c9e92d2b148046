/** What bundles require of one another: read from their properties, tested, and put into words. */
@NullMarked
package dev.jolm.engine.resolve.constraint;

import org.jspecify.annotations.NullMarked;
