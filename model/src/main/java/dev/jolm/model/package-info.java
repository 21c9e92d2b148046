/** Values that every module shares: objects as JSON trees, versions, names and errors. */
@NullMarked
package dev.jolm.model;

import org.jspecify.annotations.NullMarked;
