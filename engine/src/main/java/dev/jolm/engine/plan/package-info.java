/** What installing a bundle writes, and what would stop it. */
@NullMarked
package dev.jolm.engine.plan;

import org.jspecify.annotations.NullMarked;
