/** What the package API serves. */
@NullMarked
package dev.jolm.api.packages;

import org.jspecify.annotations.NullMarked;
