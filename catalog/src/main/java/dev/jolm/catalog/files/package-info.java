/** Utilities shared by catalog readers: directories, case-insensitive fields and parallel parsing. */
@NullMarked
package dev.jolm.catalog.files;

import org.jspecify.annotations.NullMarked;
