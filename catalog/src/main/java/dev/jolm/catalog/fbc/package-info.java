/** Reads, validates and writes file-based catalogs. */
@NullMarked
package dev.jolm.catalog.fbc;

import org.jspecify.annotations.NullMarked;
