/** Values that every module shares: objects as JSON trees, versions, names and errors. */
@NullMarked
package dev.jolm.api;

import org.jspecify.annotations.NullMarked;
