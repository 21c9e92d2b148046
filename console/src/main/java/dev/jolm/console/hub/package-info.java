/** The pages for managing catalogs, and for searching, viewing and installing packages. */
@NullMarked
package dev.jolm.console.hub;

import org.jspecify.annotations.NullMarked;
