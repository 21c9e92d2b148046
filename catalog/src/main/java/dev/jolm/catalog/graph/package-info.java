/** Diagrams of upgrade graphs. */
@NullMarked
package dev.jolm.catalog.graph;

import org.jspecify.annotations.NullMarked;
