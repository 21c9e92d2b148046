/** File-based catalogs: reading, the rules that every catalog must meet, and writing. */
@NullMarked
package dev.jolm.catalog.fbc;

import org.jspecify.annotations.NullMarked;
