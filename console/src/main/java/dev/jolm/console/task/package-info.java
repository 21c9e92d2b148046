/** Changes that a user reviews, confirms and then watches. */
@NullMarked
package dev.jolm.console.task;

import org.jspecify.annotations.NullMarked;
