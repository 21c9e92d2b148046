/** Finds what is on offer and what is installed, with the caller's own permissions. */
@NullMarked
package dev.jolm.admin.find;

import org.jspecify.annotations.NullMarked;
